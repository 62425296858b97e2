"""A person may be named in a hundred records. Meaning finds the few that say what is asked about them."""

import math
from bisect import bisect_left

from hopscout.records import Chunk, Selection
from hopscout.tools.asked import RARE
from hopscout.tools.links import Source
from hopscout.tools.phrases import promise
from hopscout.tools.retriever import Retriever
from hopscout.words import Run, Words

_MOST_HUBS = 2  # of one passage: each costs a query vector
_HUB_FROM = 4  # other holders, for a name
_HOLDERS_COMPARED = 96
_NEAR = 24  # words


def hubs(source: Source, question: Words, size: int) -> list[str]:
    """The much-held names and codes that stand nearest to the way in, or else to a word of the question."""
    words = source.words
    anchors = [*range(*source.way_in)] if source.way_in else []
    asked = [at for at, word in enumerate(words.folded) if word in question.content]

    def is_hub(run: Run, others: int) -> bool:
        if run[0] in anchors or run[1] - 1 in anchors or others > size // 3:
            return False
        if run[0] in words.code_at:
            return others > RARE
        is_name = promise(words, run) > 1 or not words.has_case or words.is_unspaced(run[0])
        return is_name and others >= _HUB_FROM and run[1] - run[0] > 1

    claims = [
        (math.log(1 + apart) + math.log(others) / 4, run)
        for run, others in source.leads()
        if is_hub(run, others) and (apart := min(_apart(run, anchors), 3 + _apart(run, asked))) < _NEAR
    ]
    chosen: list[Run] = []
    for _, run in sorted(claims):
        if not any(run[0] < other[1] and other[0] < run[1] for other in chosen):
            chosen.append(run)
    return [words.slice(run) for run in chosen[:_MOST_HUBS]]


async def about(hub: str, crux: str, retriever: Retriever) -> list[Chunk]:
    """Its holders, by how near they come to the hub and the crux together. None while dense search is down."""
    holders = {chunk.id: chunk for chunk in await retriever.holding({hub: 1}, (), crux, _HOLDERS_COMPARED)}
    ids = await retriever.nearest(f"{hub} {crux}", len(holders), Selection(only=frozenset(holders))) if holders else []
    return [holders[id] for id in ids if id in holders]


def _apart(run: Run, places: list[int]) -> int:
    after = bisect_left(places, run[0])
    return min((max(0, run[0] - at, at - run[1]) for at in places[max(0, after - 1) : after + 1]), default=_NEAR)
