"""From a policy's choices to an ordered list of chunks that it was really shown."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hopscout.agent.context import Context
from hopscout.records import Chunk
from hopscout.rollout import UNRELATED_BELOW, Choice, Finish, Hit, probability
from hopscout.tools.fusion import RRF_K, fuse

_FAST_MARGIN = 4.5  # logits below the best hit that still count as evidence
_FAST_MOST_EVIDENCE = 10
_UNRERANKED_EVIDENCE = 5
_KEPT_AHEAD = 3
_HEAD = 6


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
    return _descending(
        Ranked(context.seen[choice.chunk_id].hit.chunk, choice.score, evidence, choice.justification)
        for choices, evidence in ((finish.evidence, True), ((*finish.runners_up, *fillers), False))
        for choice in choices
        if choice.chunk_id in context.seen
    )


def rank_together(rankings: Sequence[Sequence[Ranked]]) -> list[Ranked]:
    """Fuses rollouts by rank. What any of them chose as evidence is evidence, and comes first."""
    if len(rankings) == 1:
        return list(rankings[0])
    # Heads first: over whole lists, what all four put twentieth would beat what one alone put third.
    scores = fuse([e.chunk.id for at, e in enumerate(ranking) if e.evidence or at < _HEAD] for ranking in rankings)
    overall = fuse([entry.chunk.id for entry in ranking] for ranking in rankings)
    best: dict[str, Ranked] = {}
    for entry in sorted((entry for ranking in rankings for entry in ranking), key=lambda e: (not e.evidence, -e.score)):
        best.setdefault(entry.chunk.id, entry)
    ordered = sorted(
        best.values(),
        key=lambda entry: (
            not entry.evidence,
            -scores.get(entry.chunk.id, 0),
            -overall[entry.chunk.id],
            entry.chunk.place,
        ),
    )
    unanimous = len(rankings) / (RRF_K + 1)
    return _descending(replace(entry, score=scores.get(entry.chunk.id, 0) / unanimous) for entry in ordered)


def rank_after_fallback(fallback: Sequence[Ranked], failed: Sequence[Ranked]) -> list[Ranked]:
    """The fallback's evidence, then what the failed policy had kept, which nobody has chosen, then the rest."""
    kept = [replace(entry, evidence=False) for entry in failed if entry.evidence]
    return _descending([*(entry for entry in fallback if entry.evidence), *kept[:_KEPT_AHEAD], *fallback, *kept])


def _descending(entries: Iterable[Ranked]) -> list[Ranked]:
    """Each chunk once, with scores that agree with the order."""
    ranked: dict[str, Ranked] = {}
    ceiling = 1.0
    for entry in entries:
        if entry.chunk.id not in ranked:
            ceiling = min(ceiling, entry.score)
            ranked[entry.chunk.id] = replace(entry, score=ceiling)
    return list(ranked.values())


def rank_single_pass(hits: Sequence[Hit]) -> list[Ranked]:
    """With no policy to choose, the evidence is the best hit and those close to it, by score and prior together."""
    standings = {hit.chunk.id: hit.score + hit.prior for hit in hits if hit.score is not None}
    best = max(standings.values(), default=None)
    ordered = sorted(hits, key=lambda hit: (-standings.get(hit.chunk.id, -math.inf), -hit.prior, hit.chunk.place))
    ranked = []
    for place, hit in enumerate(ordered):
        if hit.score is None or best is None:
            close, score = best is None and place < _UNRERANKED_EVIDENCE, probability(hit.prior)
            why = "Found by keyword or meaning; not reranked."
        else:
            standing = standings[hit.chunk.id]
            close = standing >= best - _FAST_MARGIN and hit.score >= UNRELATED_BELOW and place < _FAST_MOST_EVIDENCE
            score, why = probability(standing), "Matches the question." if close else "Matches the question less well."
        ranked.append(Ranked(hit.chunk, score, close, why))
    return _descending(sorted(ranked, key=lambda entry: not entry.evidence))
