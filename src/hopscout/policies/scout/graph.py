"""What scout has in view, as a graph: passages, the leads between them, and the parts of the question each covers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hopscout.calls import SearchCorpus
from hopscout.records import Chunk
from hopscout.rollout import Hit, View
from hopscout.text import titled
from hopscout.tools import dates
from hopscout.tools.asked import CHANNELS, Asked
from hopscout.tools.candidates import SIGNS
from hopscout.words import Words

Arrays = dict[str, Any]

HIT_WIDTH = len(SIGNS) + 7  # its first columns are the reranker's: see `_described`
NODE_WIDTH = HIT_WIDTH + 3 + len(CHANNELS) + 8
RIVALRIES = 5
_CLAUSE_WORDS = frozenset("that which who whom whose where when".split())
_COMPARING_WORDS = frozenset("or both same either between than common each".split())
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
        self._edge_rows: list[list[float]] = []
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
        question = np.tile(self._question(), (len(self.chunks), 1))
        return {
            "nodes": np.hstack([self._direct_rows, own, held @ self.asked.weights, question], dtype=np.float32),
            "present": np.ones((len(self.chunks), 1), np.float32),
            "edges": np.array(self._edge_rows, np.float32).reshape(-1, HIT_WIDTH),
            "parents": ends[[edge.parent for edge in self.edges]],
            "children": ends[[edge.child for edge in self.edges]],
            "held": held,
            "terms": self.asked.weights,
            "rivalry": self._rivalry(held),
        }

    def _add(self, hits: Sequence[Hit], parent: int | None, places: dict[str, int], turn: int) -> None:
        if parent is not None:
            self.followed.setdefault(parent, turn)
        for hit in hits:
            place = places[hit.chunk.id]
            if parent is None:
                self.direct[place], self._direct_rows[place] = hit, _described(hit, hits)
            else:
                self.edges.append(Edge(parent, place, hit))
                self._edge_rows.append(_described(hit, hits))

    def _question(self) -> list[float]:
        words = self.asked.words.folded
        return [
            math.log(1 + len(words)) - 2,
            min(2, sum(word in _CLAUSE_WORDS for word in words[2:])) / 2,
            min(3, sum(word in ("of", "s") for word in words)) / 3,
            min(4, words.count("the")) / 4,
            not _COMPARING_WORDS.isdisjoint(words),
            "and" in words,
            self.asked.unknown_share,
            math.log(self.asked.size) / 8,
        ]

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


def _described(hit: Hit, rivals: Sequence[Hit]) -> list[float]:
    """The first four need the reranker."""
    scores = [rival.score for rival in rivals if rival.score is not None]
    reranked = [0.0] * 4
    if hit.score is not None:
        ahead = sum(score > hit.score for score in scores)
        reranked = [1, hit.score / _LOGIT, (hit.score - max(scores)) / _LOGIT, 1 / (1 + ahead)]
    behind = hit.prior - max(rival.prior for rival in rivals)
    return [*reranked, 1, hit.prior / _LOGIT, behind / _LOGIT, *hit.signs]
