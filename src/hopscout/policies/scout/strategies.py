"""How much scout reads and follows. A thorough search runs all four, which share what they have in common."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Strategy:
    opening_depth: int = 12  # candidates reranked for the question
    lead_depth: int = 6  # and behind each passage that is followed
    passages_a_turn: int = 3
    follow_from: float = 0.15  # the promise that makes a passage worth following
    follow_turns: int = 6
    most_followed: int = 10


STRATEGIES = (
    Strategy(),
    Strategy(opening_depth=24),
    Strategy(lead_depth=12),
    Strategy(opening_depth=16, follow_from=0.05, most_followed=14),
)
