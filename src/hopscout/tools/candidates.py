"""Gathers what a question, or a passage's leads, could mean, with the cheap signs of each candidate's worth."""

import asyncio
import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from hopscout.calls import SearchCorpus
from hopscout.records import Chunk, Selection, chunk_id
from hopscout.rollout import Hit
from hopscout.tools import dates
from hopscout.tools.asked import CHANNELS, EVERY_CHUNK, RARE, Asked
from hopscout.tools.concurrency import together
from hopscout.tools.links import LINK_SIGNS, Source
from hopscout.tools.phrases import exits, phrases, promise, titles
from hopscout.tools.retriever import Retriever
from hopscout.words import Run, Words

SIGNS = (
    *("opening", "keyword_rank", "dense_rank", "in_keyword", "in_dense", "length", "likeness"),
    *("same_document", "nearness", "new_codes", "new_names", "kin", "date_wish", "date_rank"),
    *(f"{kind}_{channel}" for kind in ("covers", "adds") for channel in CHANNELS),
    *LINK_SIGNS,
)
_NEIGHBOURS = 12  # chunks of the same document, on each side
_BEHIND_RARE, _BEHIND_COMMON, _BEHIND_TITLES = 32, 12, 12
_COMMON_WEIGHT = 0.4


async def weigh(question: str, retriever: Retriever) -> Asked:
    async def count() -> Asked:
        words = Words(question.lower())
        return Asked(question, await retriever.counts({EVERY_CHUNK: "", **_spelled(words, phrases(words))}))

    return await retriever.once(("weigh", question), count)


async def for_question(question: str, retriever: Retriever) -> list[Hit]:
    """What the two retrievers find, and what the question names."""

    async def named() -> tuple[Asked, Source, list[Chunk]]:
        asked = await weigh(question, retriever)
        source = Source(asked.words, asked.phrases, asked.counts, asked.size, None)
        return asked, source, await _behind(source, asked.size, question, retriever, is_question=True)

    (keyword, dense), (asked, source, found) = await asyncio.gather(retriever.both(question, Selection()), named())
    rankings = [chunk.id for chunk in keyword], [chunk.id for chunk in dense]
    return _signed([*keyword, *dense, *found], asked, source, None, True, rankings, retriever)


async def behind_leads(call: SearchCorpus, question: str, origin: Chunk | None, retriever: Retriever) -> list[Hit]:
    """Chunks that hold the call's leads, or else any of its origin's, and the rest of the origin's document."""
    words = Words("\n".join(call.leads)) if call.leads or origin is None else retriever.words(origin)
    runs = phrases(words)
    asked, counts, neighbours = await asyncio.gather(
        weigh(question, retriever), retriever.counts(_spelled(words, runs)), retriever.current(_around(origin))
    )
    source = Source(words, runs, counts, asked.size, None if call.leads else asked.words, call.via or "")
    found = await _behind(source, asked.size, call.query, retriever, is_question=False)
    found = [chunk for chunk in (*found, *neighbours) if chunk.id != call.origin]
    ids = frozenset(chunk.id for chunk in found)
    dense = await retriever.nearest(call.query, len(ids), Selection(only=ids)) if len(ids) > 1 else [*ids]
    return _signed(found, asked, source, origin, False, ([], dense), retriever)


def _spelled(words: Words, runs: Mapping[str, Run]) -> dict[str, str]:
    return {key: words.slice(run) for key, run in runs.items()}


def _around(origin: Chunk | None) -> list[str]:
    """A document's first chunk is among them, since it tends to say whose or what the document is."""
    if origin is None:
        return []
    ordinals = {0, *range(max(0, origin.ordinal - _NEIGHBOURS), origin.ordinal + _NEIGHBOURS + 1)} - {origin.ordinal}
    return [chunk_id(origin.version, ordinal) for ordinal in sorted(ordinals)]


async def _behind(source: Source, size: int, query: str, retriever: Retriever, is_question: bool) -> list[Chunk]:
    """A rare lead is enough alone. Behind a common one or a title, the query must choose."""
    words, rare, common = source.words, {}, {}
    for run, others in source.leads():
        if others <= RARE:
            rare[words.slice(run)] = promise(words, run)
        elif others <= size // 5 and (promise(words, run) > 1 or not words.has_case or not words.slice(run).isascii()):
            common[words.slice(run)] = _COMMON_WEIGHT * promise(words, run)
    share = 2 if is_question else 1  # the retrievers have looked for a question's words already
    lists = await together(
        [
            retriever.holding(rare, (), query, _BEHIND_RARE // share),
            retriever.holding({}, titles(words), query, _BEHIND_TITLES),
            retriever.holding({} if is_question else common, (), query, _BEHIND_COMMON),
        ]
    )
    return [chunk for chunks in lists for chunk in chunks]


def _signed(
    found: Sequence[Chunk],
    asked: Asked,
    source: Source,
    origin: Chunk | None,
    opening: bool,
    rankings: tuple[Sequence[str], Sequence[str]],
    retriever: Retriever,
) -> list[Hit]:
    chunks = sorted({chunk.id: chunk for chunk in found}.values(), key=lambda chunk: chunk.place)
    keyword, dense = ({id: place for place, id in enumerate(ranking)} for ranking in rankings)
    passages = [retriever.words(chunk) for chunk in chunks]
    links = [source.link(chunk, passage) for chunk, passage in zip(chunks, passages, strict=True)]
    wish = dates.wish(asked.words)
    days = [dates.day_of(chunk) if wish else None for chunk in chunks]
    still_open = 1 - asked.held_by(source.words) if origin else np.ones(len(asked.terms), np.float32)
    kin = Counter(lead.phrase for lead, _ in links if lead)
    hits = []
    for chunk, passage, (lead, link), day in zip(chunks, passages, links, days, strict=True):
        held = asked.held_by(passage)
        apart = abs(chunk.ordinal - origin.ordinal) if origin and chunk.version == origin.version else None
        if lead is None and apart is None and not opening:
            continue  # the index matched only a stem
        rivals = [
            other
            for other, (its_lead, _) in zip(days, links, strict=True)
            if day and other and lead and its_lead and lead.phrase == its_lead.phrase
        ]
        signs = (
            opening,
            *(4 / (4 + ranking[chunk.id]) if chunk.id in ranking else 0 for ranking in (keyword, dense)),
            *(chunk.id in ranking for ranking in (keyword, dense)),
            math.log(1 + len(passage)) / 5,
            2 * len(passage.content & source.words.content) / max(1, len(passage.content | source.words.content)),
            apart is not None,
            1 / apart if apart else 0,
            *(math.log(1 + count) / 2 for count in exits(passage, source.words.content)),
            math.log(kin[lead.phrase]) / 2 if lead else 0,
            abs(wish),
            abs(wish) / (1 + sum((other - day) * wish > 0 for other in rivals)) if day and len(rivals) > 1 else 0,
            *(held @ asked.weights),
            *(held * still_open @ asked.weights),
            *link,
        )
        hits.append(Hit(chunk, lead=lead, signs=tuple(map(float, signs))))
    return hits
