"""Gathers what a question, or a passage's leads, could mean."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial

from hopscout.calls import SearchCorpus
from hopscout.records import Chunk, Selection, chunk_id
from hopscout.rollout import Hit
from hopscout.tools.asked import EVERY_CHUNK, RARE, Asked
from hopscout.tools.concurrency import together
from hopscout.tools.crux import crux
from hopscout.tools.links import Source
from hopscout.tools.marks import Marked
from hopscout.tools.offloading import compute
from hopscout.tools.phrases import phrases, promise, titles
from hopscout.tools.retriever import Retriever
from hopscout.tools.signs import Rankings, signed
from hopscout.words import Run, Words

_NEIGHBOURS = 12  # chunks of the same document, on each side
_BEHIND_RARE, _BEHIND_COMMON, _BEHIND_TITLES = 32, 16, 12
_COMMON_WEIGHT = 0.4


async def weigh(question: str, retriever: Retriever) -> Asked:
    def spell() -> dict[str, str]:
        words = Marked(question.lower())
        return _spelled(words, phrases(words))

    async def count() -> Asked:
        counts = await retriever.counts({EVERY_CHUNK: "", **await compute(spell, question)})
        return await compute(partial(Asked, question, counts), question)

    return await retriever.once(("weigh", question), count)


async def for_question(question: str, retriever: Retriever) -> list[Hit]:
    """What the two retrievers find, and what the question names."""

    async def named() -> tuple[Asked, Source, list[Chunk]]:
        asked = await weigh(question, retriever)
        source = await compute(partial(Source, asked.words, asked.phrases, asked.counts, asked.size, None), question)
        return asked, source, await _behind(source, asked.size, question, retriever, is_question=True)

    (keyword, dense), (asked, source, found) = await asyncio.gather(retriever.both(question, Selection()), named())
    rankings = Rankings([chunk.id for chunk in keyword], [chunk.id for chunk in dense])
    found = [*keyword, *dense, *found]
    return await compute(
        lambda: signed(_passages(found, retriever), asked, source, None, True, rankings), question, found
    )


async def behind_leads(call: SearchCorpus, question: str, origin: Chunk | None, retriever: Retriever) -> list[Hit]:
    """Chunks that hold the call's leads, or else any of its origin's, and the rest of the origin's document."""

    def read() -> tuple[Marked, dict[str, Run]]:
        words = Marked("\n".join(call.leads)) if call.leads or origin is None else retriever.words(origin)
        return words, phrases(words)

    start = [origin] if origin else []
    words, runs = await compute(read, question, start)
    asked, counts, neighbours = await asyncio.gather(
        weigh(question, retriever), retriever.counts(_spelled(words, runs)), retriever.current(_around(origin))
    )
    make_source = partial(Source, words, runs, counts, asked.size, None if call.leads else asked.words, call.via or "")
    source = await compute(make_source, question, start)
    found = await _behind(source, asked.size, call.query, retriever, is_question=False, origin=start)
    found = [chunk for chunk in (*found, *neighbours) if chunk.id != call.origin]
    ids = {chunk.id for chunk in found}
    focus = await compute(partial(crux, question, call.query), question)
    dense, by_crux = await together(
        [
            _by_meaning(call.query, ids, retriever),
            _by_meaning(focus, ids | {origin.id} if origin and ids else ids, retriever),
        ]
    )
    rankings = Rankings((), dense, by_crux)
    return await compute(
        lambda: signed(_passages(found, retriever), asked, source, origin, False, rankings), question, found + start
    )


async def _by_meaning(query: str, ids: set[str], retriever: Retriever) -> list[str]:
    return await retriever.nearest(query, len(ids), Selection(only=frozenset(ids))) if len(ids) > 1 else [*ids]


def _spelled(words: Words, runs: Mapping[str, Run]) -> dict[str, str]:
    return {key: words.slice(run) for key, run in runs.items()}


def _around(origin: Chunk | None) -> list[str]:
    """A document's first chunk is among them, since it tends to say whose or what the document is."""
    if origin is None:
        return []
    ordinals = {0, *range(max(0, origin.ordinal - _NEIGHBOURS), origin.ordinal + _NEIGHBOURS + 1)} - {origin.ordinal}
    return [chunk_id(origin.version, ordinal) for ordinal in sorted(ordinals)]


async def _behind(
    source: Source, size: int, query: str, retriever: Retriever, is_question: bool, origin: Sequence[Chunk] = ()
) -> list[Chunk]:
    """A rare lead is enough alone. Behind a common one or a title, the query must choose."""
    rare, common, possible_titles = await compute(partial(_leads, source, size), query, origin)
    share = 2 if is_question else 1  # the retrievers have looked for a question's words already
    lists = await together(
        [
            retriever.holding(rare, (), query, _BEHIND_RARE // share),
            retriever.holding({}, possible_titles, query, _BEHIND_TITLES),
            retriever.holding({} if is_question else common, (), query, _BEHIND_COMMON),
        ]
    )
    return [chunk for chunks in lists for chunk in chunks]


def _leads(source: Source, size: int) -> tuple[dict[str, float], dict[str, float], list[str]]:
    """The source's rare phrases and its common ones, each with a weight, and the runs that could be titles."""
    words, rare, common = source.words, {}, {}
    for run, others in source.leads():
        if others <= RARE:
            rare[words.slice(run)] = promise(words, run)
        elif words.key(run) in source.name_parts:
            continue
        elif others <= size // 5 and (promise(words, run) > 1 or not words.has_case or not words.slice(run).isascii()):
            common[words.slice(run)] = _COMMON_WEIGHT * promise(words, run)
    return rare, common, titles(words)


def _passages(found: Sequence[Chunk], retriever: Retriever) -> list[tuple[Chunk, Marked]]:
    chunks = sorted({chunk.id: chunk for chunk in found}.values(), key=lambda chunk: chunk.place)
    return [(chunk, retriever.words(chunk)) for chunk in chunks]
