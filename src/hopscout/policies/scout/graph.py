"""What scout has in view, as a graph: passages, the leads between them, and the parts of the question each covers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hopscout.calls import SearchCorpus
from hopscout.policies.scout.question import QUESTION_WIDTH, form
from hopscout.records import Chunk
from hopscout.rollout import Hit, View, probability
from hopscout.text import titled
from hopscout.tools import dates
from hopscout.tools.asked import CHANNELS, Asked
from hopscout.tools.signs import SIGNS, table
from hopscout.words import Words

Arrays = dict[str, Any]

RERANKED = 6  # columns
_SCORED, _SCORE = 0, 1
_COVERS = [SIGNS.index(f"covers_{channel}") for channel in CHANNELS]
HIT_WIDTH = RERANKED + 4 + len(_COVERS) + len(SIGNS)
NODE_WIDTH = HIT_WIDTH + 7 + len(CHANNELS) + QUESTION_WIDTH
EDGE_WIDTH = HIT_WIDTH + 2
_CODE = HIT_WIDTH - len(SIGNS) + SIGNS.index("code")
RIVALRIES = 5
_LOGIT = 5  # brings a logit to about the size of a sign


@dataclass(frozen=True)
class Edge:
    parent: int
    child: int
    hit: Hit


class Graph:
    def __init__(self, view: View) -> None:
        counts = next((observation.counts for _, observation in view.steps() if observation.counts), {})
        self.asked = Asked(view.task.question, counts)
        chunks = {hit.chunk.id: hit.chunk for _, observation in view.steps() for hit in observation.hits}
        self.chunks: list[Chunk] = list(chunks.values())
        self.words = [Words(titled(chunk.heading, chunk.text)) for chunk in self.chunks]
        self.direct: dict[int, Hit] = {}  # what the question itself found
        self.edges: list[Edge] = []
        self.followed: dict[int, int] = {}  # in which turn
        self._direct_rows = np.zeros((len(chunks), HIT_WIDTH), np.float32)
        self._edge_rows: list[Any] = []
        places = {id: place for place, id in enumerate(chunks)}
        for number, turn in enumerate(view.turns):
            for call, observation in zip(turn.act.calls, turn.observations, strict=True):
                if isinstance(call, SearchCorpus) and call.follow and (call.origin is None or call.origin in places):
                    self._add(observation.hits, places.get(call.origin or ""), places, number)

    def arrays(self) -> Arrays:
        """The network's input."""
        held = np.array([self.asked.held_by(words) for words in self.words], np.float32)
        ends = np.eye(len(self.chunks), dtype=np.float32)
        own = [
            (place in self.followed, chunk.ordinal > 0, math.log(1 + len(words)) / 5)
            for place, (chunk, words) in enumerate(zip(self.chunks, self.words, strict=True))
        ]
        question = np.tile(form(self.asked), (len(self.chunks), 1))
        described: list[Any] = [self._direct_rows, own, self._reach(), held @ self.asked.weights, question]
        return {
            "nodes": np.hstack(described, dtype=np.float32),
            "present": np.ones((len(self.chunks), 1), np.float32),
            "direct": np.array([[place in self.direct] for place in range(len(self.chunks))], np.float32),
            "edges": self._edges(),
            "parents": ends[[edge.parent for edge in self.edges]],
            "children": ends[[edge.child for edge in self.edges]],
            "held": held,
            "terms": self.asked.weights,
            "rivalry": self._rivalry(held),
        }

    def _add(self, hits: Sequence[Hit], parent: int | None, places: dict[str, int], turn: int) -> None:
        if parent is not None:
            self.followed.setdefault(parent, turn)
        for hit, row in zip(hits, _described(hits) if hits else (), strict=True):
            place = places[hit.chunk.id]
            if parent is None:
                self.direct[place], self._direct_rows[place] = hit, row
            else:
                self.edges.append(Edge(parent, place, hit))
                self._edge_rows.append(row)

    def _edges(self) -> Any:
        """With each score against the best of the whole search. Those behind codes answer one query, and compare."""
        rows = np.array(self._edge_rows, np.float32).reshape(-1, HIT_WIDTH)
        overall = np.zeros((len(rows), EDGE_WIDTH - HIT_WIDTH), np.float32)
        for behind_code in (0, 1):
            if (alike := (rows[:, _SCORED] == 1) & (rows[:, _CODE] == behind_code)).any():
                behind = rows[alike, _SCORE] - rows[alike, _SCORE].max()
                overall[alike, behind_code] = np.exp(behind * _LOGIT)
        return np.hstack([rows, overall])

    def _reach(self) -> list[tuple[float, ...]]:
        """For each passage, its likeliest chain from the question by the priors alone: how likely, and how long."""
        best = {place: (probability(hit.prior), 0) for place, hit in self.direct.items()}
        for _ in range(2):  # edges stand in the order in which they were found, so few paths need a second pass
            for edge in self.edges:
                chance, hops = best.get(edge.parent, (0, 0))
                crosses = self.chunks[edge.parent].version != self.chunks[edge.child].version
                way = chance * probability(edge.hit.prior), hops + crosses
                best[edge.child] = max(best.get(edge.child, way), way)
        ways = (best.get(place, (0, 0)) for place in range(len(self.chunks)))
        return [(chance, 1 + math.log(chance + 1e-4) / _LOGIT, min(6, hops) / 3, hops == 0) for chance, hops in ways]

    def _rivalry(self, held: Any) -> Any:
        """For each passage and each other: how alike, whether one document, one lead, and whether outdated by it."""
        count = len(self.chunks)
        contents = [words.content for words in self.words]
        shared = np.array([[len(one & other) for other in contents] for one in contents], np.float32)
        sizes = shared.diagonal()
        alike = shared / np.maximum(1, sizes[:, None] + sizes - shared)
        versions = np.array([chunk.version for chunk in self.chunks])
        holders: dict[str, list[int]] = {}
        for place, hit in (*self.direct.items(), *((edge.child, edge.hit) for edge in self.edges)):
            if hit.lead:
                holders.setdefault(hit.lead.phrase.casefold(), []).append(place)
        one_lead = np.zeros((count, count), np.float32)
        for places in holders.values():
            one_lead[np.ix_(places, places)] = 1
        outdated = np.zeros((count, count), np.float32)
        if wish := dates.wish(self.asked.words):
            days = np.array([dates.day_of(chunk) or np.nan for chunk in self.chunks])
            worth = held * self.asked.weights[:, CHANNELS.index("words")]
            as_apt = (worth @ held.T + 0.05) / ((worth * held).sum(axis=1, keepdims=True) + 0.05)
            outdated = abs(wish) * ((days - days[:, None]) * wish > 0) * one_lead * (np.minimum(1, as_apt) + alike) / 2
        kinds = [alike, versions[:, None] == versions, one_lead, outdated, outdated.T]
        return np.array(kinds, np.float32) * (1 - np.eye(count, dtype=np.float32))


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
