"""A graph as the arrays that scout's network reads."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from hopscout.policies.scout.graph import Graph
from hopscout.policies.scout.paths import LONGEST_PATH, Path, likely_paths
from hopscout.policies.scout.question import QUESTION_WIDTH, form
from hopscout.policies.scout.terms import SIDES, Terms
from hopscout.records import Chunk
from hopscout.rollout import Hit, probability
from hopscout.tools import dates
from hopscout.tools.asked import CHANNELS
from hopscout.tools.signs import SIGNS, table
from hopscout.words import Words, folded, spaced

Arrays = dict[str, Any]

# What an answer may look like: a year, an amount, a telephone number, a mail address, a name inside a sentence.
_ANSWERS = [
    re.compile(form)
    for form in (
        r"\b(?:1[5-9]|20)\d\d\b",
        r"[$€£%]|\d[,.]\d",
        r"\d{3} \d{3}",
        "@",
        r"[a-z,:] [A-Z][a-z]",
        r" \d+ [a-z]",
    )
]
RERANKED = 6  # columns
_SCORED, _SCORE = 0, 1
_COVERS = [SIGNS.index(f"covers_{channel}") for channel in CHANNELS]
HIT_WIDTH = RERANKED + 4 + len(_COVERS) + len(SIGNS)
NODE_WIDTH = HIT_WIDTH + 3 + len(_ANSWERS) + QUESTION_WIDTH
EDGE_WIDTH = HIT_WIDTH + 2
_CODE = HIT_WIDTH - len(SIGNS) + SIGNS.index("code")
RIVALRIES = 5
_LOGIT = 5  # brings a logit to about the size of a sign


class _Step(NamedTuple):
    """A chain's last step, in the light of those before it."""

    exists: float = 1
    chance: float = 0
    documents: float = 0
    returns: float = 0  # to a document that the chain has left
    likeness: float = 0  # to a passage before its parent
    same_lead: float = 0  # it leaves its parent by the lead that it came by
    shortcut: float = 0  # a passage before its parent has the lead too
    holds_old_lead: float = 0
    turns_back: float = 0  # in its parent, its lead stands before the way in


STEP_WIDTH = len(_Step._fields) + LONGEST_PATH


def arrays(graph: Graph) -> Arrays:
    """`parents`, `children`, `ends`, `via` and `lineage` pick rows of other arrays, by a product."""
    terms, paths, edges = Terms(graph.asked), likely_paths(graph.direct, graph.edges), graph.edges
    found = [terms.found_in(words) for words in graph.words]
    held = np.array([each.held for each in found], np.float32)
    leads = [_lead(edge.hit) for edge in edges]
    around = [
        [side for end in edge[:2] for side in found[end].around(graph.words[end].find(lead) if lead else None)]
        for edge, lead in zip(edges, leads, strict=True)
    ]
    lineage, covered = np.eye(len(paths), dtype=bool), np.zeros((len(paths), len(terms)), np.float32)
    for place, path in enumerate(paths):
        if path.prefixes:
            prefix = path.prefixes[-1]
            lineage[place] |= lineage[prefix]
            covered[place] = np.maximum(covered[prefix], held[path.passages[-2]])
    passages, alike = np.eye(len(held), dtype=bool), _alike(graph.words)
    return {
        "terms": np.hstack([terms.traits(), held.mean(axis=0)[:, None]]),
        "nodes": _nodes(graph),
        "present": np.ones((len(held), 1), np.float32),
        "held": held,
        "rivalry": _rivalry(graph, held, alike),
        "edges": _edges(graph),
        "around": np.array(around, np.float32).reshape(len(edges), 2 * SIDES, len(terms)).swapaxes(0, 1),
        "parents": passages[[edge.parent for edge in edges]],
        "children": passages[[edge.child for edge in edges]],
        "steps": _steps(graph, paths, leads, alike.tolist()),
        "covered": covered,  # before the last step
        "ends": passages[[path.passages[-1] for path in paths]],
        "via": np.array([path.edges[-1] if path.edges else -1 for path in paths])[:, None] == np.arange(len(edges)),
        "lineage": lineage,  # itself and its prefixes
    }


def _lead(hit: Hit) -> str:
    return spaced(folded(hit.lead.phrase)) if hit.lead else ""


def _nodes(graph: Graph) -> Any:
    direct = np.zeros((len(graph.chunks), HIT_WIDTH), np.float32)
    if graph.direct:
        direct[[*graph.direct]] = _described([*graph.direct.values()])
    own = [
        (place in graph.followed, *_looks(*passage))
        for place, passage in enumerate(zip(graph.chunks, graph.words, strict=True))
    ]
    described: list[Any] = [direct, own, np.tile(form(graph.asked), (len(own), 1))]
    return np.hstack(described, dtype=np.float32)


def _looks(chunk: Chunk, words: Words) -> list[float]:
    return [chunk.ordinal > 0, math.log(1 + len(words)) / 5, *(bool(each.search(chunk.text)) for each in _ANSWERS)]


def _edges(graph: Graph) -> Any:
    """With each score against the best of the whole search. Those behind codes answer one query, and compare."""
    calls = [_described([edge.hit for edge in each]) for _, each in groupby(graph.edges, lambda edge: edge.parent)]
    rows = np.vstack([np.zeros((0, HIT_WIDTH), np.float32), *calls])
    overall = np.zeros((len(rows), EDGE_WIDTH - HIT_WIDTH), np.float32)
    for behind_code in (0, 1):
        if (alike := (rows[:, _SCORED] == 1) & (rows[:, _CODE] == behind_code)).any():
            behind = rows[alike, _SCORE] - rows[alike, _SCORE].max()
            overall[alike, behind_code] = np.exp(behind * _LOGIT)
    return np.hstack([rows, overall])


def _described(hits: Sequence[Hit]) -> Any:
    """A row for each hit of one call. The first columns need the reranker."""
    scores = [hit.score for hit in hits if hit.score is not None]
    best_prior, signs = max(hit.prior for hit in hits), table(hits)

    def reranked(score: float | None) -> list[float]:
        if score is None:
            return [0] * RERANKED
        behind, place = score - max(scores), 1 / (1 + sum(other > score for other in scores))
        # A later hop's scores all lie near the reranker's floor, where a small difference still tells.
        return [1, score / _LOGIT, behind / _LOGIT, place, math.tanh(behind), math.tanh(2 * (score - min(scores)))]

    rows = [
        [*reranked(hit.score), 1, hit.prior / _LOGIT, (hit.prior - best_prior) / _LOGIT, probability(hit.prior)]
        for hit in hits
    ]
    covers = signs[:, _COVERS]
    return np.hstack([rows, covers - covers.max(axis=0), signs], dtype=np.float32)


def _steps(graph: Graph, paths: list[Path], leads: list[str], alike: list[list[float]]) -> Any:
    opening = {place: _lead(hit) for place, hit in graph.direct.items()}
    texts, versions = [words.spaced for words in graph.words], [chunk.version for chunk in graph.chunks]

    def step(path: Path) -> _Step:
        if not path.edges:
            return _Step(chance=path.chance / _LOGIT)
        *before, parent, end = path.passages
        *old_leads, lead = opening[path.passages[0]], *(leads[edge] for edge in path.edges)
        way_in = old_leads[-1]
        return _Step(
            chance=path.chance / _LOGIT,
            documents=(len({versions[place] for place in path.passages}) - 1) / 2,
            returns=versions[end] != versions[parent] and any(versions[end] == versions[place] for place in before),
            likeness=2 * max((alike[end][place] for place in before), default=0),
            same_lead=bool(lead and way_in) and (lead in way_in or way_in in lead),
            shortcut=bool(lead) and any(lead in texts[place] for place in before),
            holds_old_lead=any(old and old != lead and old in texts[end] for old in old_leads),
            turns_back=bool(lead) and texts[parent].find(lead) < texts[parent].find(way_in),
        )

    lengths = np.eye(LONGEST_PATH, dtype=np.float32)[[len(path.edges) for path in paths]]
    return np.hstack([np.array([*map(step, paths)], np.float32).reshape(-1, len(_Step._fields)), lengths])


def _alike(passages: list[Words]) -> Any:
    """For each two, the share of their words that both have."""
    columns: dict[str, int] = {}
    rows = [[columns.setdefault(word, len(columns)) for word in words.content] for words in passages]
    has = np.zeros((len(rows), len(columns)), np.float32)
    for place, row in enumerate(rows):
        has[place, row] = 1
    shared = has @ has.T
    sizes = shared.diagonal()
    return shared / np.maximum(1, sizes[:, None] + sizes - shared)


def _rivalry(graph: Graph, held: Any, alike: Any) -> Any:
    """For each passage and each other: how alike, whether one document, one lead, and whether outdated by it."""
    count = len(graph.chunks)
    versions = np.array([chunk.version for chunk in graph.chunks])
    holders: dict[str, list[int]] = {}
    for place, hit in (*graph.direct.items(), *((edge.child, edge.hit) for edge in graph.edges)):
        if hit.lead:
            holders.setdefault(hit.lead.phrase.casefold(), []).append(place)
    one_lead = np.zeros((count, count), np.float32)
    for places in holders.values():
        one_lead[np.ix_(places, places)] = 1
    outdated = np.zeros((count, count), np.float32)
    if wish := dates.wish(graph.asked.words):
        days = np.array([dates.day_of(chunk) or np.nan for chunk in graph.chunks])
        as_apt = (held @ held.T + 0.3) / ((held * held).sum(axis=1, keepdims=True) + 0.3)
        outdated = abs(wish) * ((days - days[:, None]) * wish > 0) * one_lead * (np.minimum(1, as_apt) + alike) / 2
    kinds = [alike, versions[:, None] == versions, one_lead, outdated, outdated.T]
    return np.array(kinds, np.float32) * (1 - np.eye(count, dtype=np.float32))
