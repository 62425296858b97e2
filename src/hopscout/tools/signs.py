"""What can be known of a candidate without the cross-encoder."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hopscout.records import Chunk
from hopscout.rollout import Hit, Lead
from hopscout.tools import dates
from hopscout.tools.asked import CHANNELS, Asked
from hopscout.tools.links import LINK_SIGNS, Source
from hopscout.tools.marks import Code, Marked
from hopscout.words import folded


class Rankings(NamedTuple):
    """Chunk ids, best first."""

    keyword: Sequence[str] = ()
    dense: Sequence[str] = ()
    crux: Sequence[str] = ()  # by meaning too, and with the origin among them


class _Standing(NamedTuple):
    opening: float
    keyword_rank: float
    dense_rank: float
    in_keyword: float
    in_dense: float
    same_document: float
    nearness: float
    first_chunk: float
    crux_rank: float
    crux_share: float  # of the candidates that it beats
    crux_gain: float  # over its origin


class _Likeness(NamedTuple):
    """Of a passage to the text that led to it. A record of the same form is seldom the next in a chain."""

    size: float
    likeness: float
    new_codes: float
    new_names: float
    shapes_alike: float
    new_shapes: float
    clashes: float  # the series in which both have codes, and none in common
    rival_of_way_in: float  # it has another code of the kind that led to that text
    rival_of_question: float
    holds_asked_code: float


class _Kinship(NamedTuple):
    """Among the passages behind one lead."""

    kin: float
    earliest_of_kin: float  # in how soon it mentions the lead
    aptest_of_kin: float
    date_wish: float
    date_rank: float


SIGNS = (
    *_Standing._fields,
    *_Likeness._fields,
    *_Kinship._fields,
    *(f"{kind}_{channel}" for kind in ("covers", "adds") for channel in CHANNELS),
    *LINK_SIGNS,
)
_EARLY_THERE = LINK_SIGNS.index("early_there")
_ONE_FORM_FROM = 0.3  # of their words in common


def signed(
    passages: Sequence[tuple[Chunk, Marked]],
    asked: Asked,
    source: Source,
    origin: Chunk | None,
    opening: bool,
    rankings: Rankings,
) -> list[Hit]:
    linked = [
        (chunk, passage, lead, link)
        for chunk, passage in passages
        for lead, link in [source.link(chunk, passage)]
        if opening
        or (origin and chunk.version == origin.version)
        # With no lead, the index matched only a stem.
        or (lead and not (origin and _is_stock_phrase(lead, source.words, passage)))
    ]
    if not linked:
        return []
    chunks, texts, leads, links = zip(*linked, strict=True)
    places = [{id: place for place, id in enumerate(ranking)} for ranking in rankings]
    held = np.array([asked.held_by(passage) for passage in texts])
    adds = (held * (1 - asked.held_by(source.words)) if origin else held) @ asked.weights
    kin: dict[str | int, list[int]] = {}
    for at, lead in enumerate(leads):
        kin.setdefault(lead.phrase if lead else at, []).append(at)
    wish = dates.wish(asked.words)
    days = [dates.day_of(chunk) if wish else None for chunk in chunks]
    aptness, kinships = adds[:, CHANNELS.index("words")].tolist(), {}
    for group in kin.values():
        earliest, aptest = max(links[at][_EARLY_THERE] for at in group), max(aptness[at] for at in group)
        dated = [day for at in group if (day := days[at])]
        for at in group:
            later = [(other - day) * wish > 0 for other in dated] if (day := days[at]) and len(dated) > 1 else None
            kinships[at] = _Kinship(
                kin=math.log(len(group)) / 2,
                earliest_of_kin=links[at][_EARLY_THERE] / earliest if earliest else 0,
                aptest_of_kin=(0.02 + aptness[at]) / (0.02 + aptest),
                date_wish=abs(wish),
                date_rank=abs(wish) / (1 + sum(later)) if later else 0,
            )
    plain = [
        (*_standing(chunk, origin, opening, places), *_likeness(passage, source, asked), *kinships[at])
        for at, (chunk, passage) in enumerate(zip(chunks, texts, strict=True))
    ]
    rows = np.hstack([plain, held @ asked.weights, adds, links], dtype=np.float32)
    return [Hit(chunk, lead=lead, signs=row.tobytes()) for chunk, lead, row in zip(chunks, leads, rows, strict=True)]


def _is_stock_phrase(lead: Lead, here: Marked, there: Marked) -> bool:
    """Records from one template are alike, and their plain words join each of them to all the others."""
    phrase, shared = lead.phrase, here.content & there.content
    if lead.is_title or lead.holders <= 2 or not phrase.islower() or not phrase.replace(" ", "").isalpha():
        return False
    return len(shared) >= _ONE_FORM_FROM * len(here.content | there.content) and not shared <= set(folded(phrase))


def _standing(chunk: Chunk, origin: Chunk | None, opening: bool, places: Sequence[Mapping[str, int]]) -> _Standing:
    by_keyword, by_meaning, by_crux = (ranking.get(chunk.id) for ranking in places)
    crux = places[-1]
    origin_by_crux = crux.get(origin.id) if origin else None
    apart = abs(chunk.ordinal - origin.ordinal) if origin and chunk.version == origin.version else None
    return _Standing(
        opening=opening,
        keyword_rank=0 if by_keyword is None else 4 / (4 + by_keyword),
        dense_rank=0 if by_meaning is None else 4 / (4 + by_meaning),
        in_keyword=by_keyword is not None,
        in_dense=by_meaning is not None,
        same_document=apart is not None,
        nearness=1 / apart if apart else 0,
        first_chunk=chunk.ordinal == 0,
        crux_rank=0 if by_crux is None else 2 / (2 + by_crux),
        crux_share=0 if by_crux is None else 1 - by_crux / len(crux),
        crux_gain=0 if by_crux is None or origin_by_crux is None else (origin_by_crux - by_crux) / len(crux),
    )


def _likeness(passage: Marked, source: Source, asked: Asked) -> _Likeness:
    here = source.words
    shared = len(passage.content & here.content)
    new = [code for code in passage.codes if code.key not in here.spaced]
    shapes, shapes_here = ({code.shape for code in each.codes} for each in (passage, here))
    agreed = {code.series for code in passage.codes if code.key in here.spaced}
    asked_codes = [code.key in passage.spaced for code in asked.words.codes]
    return _Likeness(
        size=math.log(1 + len(passage)) / 5,
        likeness=2 * shared / max(1, len(passage.content) + len(here.content) - shared),
        new_codes=math.log(1 + len(new)) / 2,
        new_names=math.log(1 + len({passage.folded[at] for at in passage.names} - here.content)) / 2,
        shapes_alike=len(shapes & shapes_here) / max(1, len(shapes | shapes_here)),
        new_shapes=math.log(1 + len(shapes - shapes_here)) / 2,
        clashes=min(1, len({code.series for code in new} & {code.series for code in here.codes} - agreed) / 2),
        rival_of_way_in=_rivalry(passage, [source.code_in] if source.code_in else []),
        rival_of_question=_rivalry(passage, asked.words.codes),
        holds_asked_code=any(asked_codes),
    )


def _rivalry(passage: Marked, codes: Sequence[Code]) -> float:
    if any(code.key in passage.spaced for code in codes):
        return 0
    kinds = {(code.series, code.shape): code for code in codes}.values()
    return max((code.kinship(other) for code in kinds for other in passage.codes), default=0)


def table(hits: Sequence[Hit]) -> NDArray[np.float32]:
    """A row of signs for each hit."""
    return np.frombuffer(b"".join(hit.signs for hit in hits), np.float32).reshape(-1, len(SIGNS))
