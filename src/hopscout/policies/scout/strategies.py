"""How much scout reads and follows. A thorough search runs all four, which share what they have in common."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Strategy:
    opening_depth: int = 16  # candidates reranked for the question
    named_depth: int = 6  # and for the names in it
    lead_depth: int = 8  # and behind each passage that is followed
    passages_a_turn: int = 3
    follow_from: float = 0.25  # the belief that makes a passage worth following
    follow_turns: int = 3
    search_with_leads: int = 0  # candidates of a plain search for the best leads, which need not be rare
    search_open_part: int = 0  # candidates of a plain search for what the chain has not covered


STRATEGIES = (
    Strategy(),
    Strategy(opening_depth=26, follow_from=0.2),
    Strategy(search_with_leads=6, follow_turns=2),
    Strategy(search_open_part=8, follow_turns=2),
)
