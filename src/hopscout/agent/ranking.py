"""From a policy's choices to an ordered list of chunks that it was really shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from hopscout.agent.context import Context
from hopscout.records import Chunk
from hopscout.rollout import Choice, Finish, Hit

_FAST_MARGIN = 3.0  # logits below the best hit that still count as evidence
_FAST_MOST_EVIDENCE = 10


@dataclass(frozen=True)
class Ranked:
    chunk: Chunk
    score: float
    evidence: bool
    justification: str


def rank_rollout(finish: Finish, context: Context) -> list[Ranked]:
    """The evidence, the policy's runners-up, then the rest of what it saw, with what it pruned last."""
    rest = sorted(
        (sighting.hit for sighting in context.seen.values()),
        key=lambda hit: (hit.chunk.id in context.pruned, -hit.relevance, hit.chunk.place),
    )
    fillers = [Choice(hit.chunk.id, "Seen during the search, and not chosen.", hit.relevance) for hit in rest]
    ranked: dict[str, Ranked] = {}
    ceiling = 1.0
    for choices, evidence in ((finish.evidence, True), ((*finish.runners_up, *fillers), False)):
        for choice in choices:
            if choice.chunk_id in context.seen and choice.chunk_id not in ranked:
                ceiling = min(ceiling, choice.score)  # so that scores agree with the order
                chunk = context.seen[choice.chunk_id].hit.chunk
                ranked[chunk.id] = Ranked(chunk, ceiling, evidence, choice.justification)
    return list(ranked.values())


def rank_single_pass(hits: Sequence[Hit]) -> list[Ranked]:
    """With no policy to choose, the evidence is the best hit and those that score close to it."""
    ranked = []
    for place, hit in enumerate(hits):
        if hit.score is None:
            close, score, why = place < 5, 1 / (place + 2), "Found by keyword or meaning; not reranked."
        else:
            close = hit.score >= (hits[0].score or 0) - _FAST_MARGIN and place < _FAST_MOST_EVIDENCE
            score, why = hit.relevance, "Matches the question." if close else "Matches the question less well."
        ranked.append(Ranked(hit.chunk, score, close, why))
    return ranked
