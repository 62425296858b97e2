"""Runs scout on labelled questions, and keeps what it saw at each decision as training examples."""

import asyncio
import random
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from hopscout.agent.loop import Bounds, Rollout
from hopscout.agent.ranking import Ranked, rank_rollout
from hopscout.calls import SearchCorpus
from hopscout.models.embedder import LocalEmbedders
from hopscout.models.reranker import LocalReranker
from hopscout.policies.scout.graph import Graph
from hopscout.policies.scout.network import Judgement, judge
from hopscout.policies.scout.planner import decide
from hopscout.policies.scout.policy import Planner, ScoutPolicy
from hopscout.records import Chunk
from hopscout.rollout import Budget, Hit, Task, View
from hopscout.settings import Settings
from hopscout.stores.dense import DenseSearch
from hopscout.tools import weights
from hopscout.tools.monitor import Monitor
from hopscout.tools.retriever import Backends, Retriever
from hopscout.tools.search import candidates
from hopscout.tools.signs import table
from hopscout.words import Words
from training.corpus import Corpus, Question
from training.library import Shelf
from training.scores import RememberingReranker


@dataclass(frozen=True)
class Lesson:
    corpus: str
    question: Question
    group: str  # for the report, and for its weight in the fit


@dataclass
class Episode:
    lesson: Lesson
    ranked: list[str]  # documents
    evidence: set[str]
    turns: int
    pairs: int
    story: list[str]  # for reading the misses
    graphs: list[dict] = field(default_factory=list)  # the network's input, with "gold", "promise" and "tried"
    lists: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)  # the cascade's: signs, and gold


def is_gold(chunk: Chunk, question: Question) -> bool:
    needles = question.gold.get(chunk.doc_id)
    if not needles:
        return needles is not None and chunk.ordinal == 0
    return any(each.casefold() in chunk.text.casefold() for each in needles)


class Explorer(Planner):
    """Follows more than scout would, to learn what that brings. When `guided`, it also knows the gold."""

    def __init__(self, question: Question, boldness: float, guided: bool) -> None:
        self.graphs: list[Graph] = []
        self.view: View | None = None
        self._question, self._boldness, self._guided = question, boldness, guided

    async def decide(self, view: View):
        self.view = view
        return decide(view, self._judge)

    def _judge(self, graph: Graph) -> Judgement:
        self.graphs.append(graph)
        judged = judge(graph)
        if self._guided:
            gold = [is_gold(chunk, self._question) for chunk in graph.chunks]
            belief = [0.9 * sure + random.random() ** 12 / 10 for sure in gold]
            return replace(judged, belief=belief, promise=[2 * each for each in belief])
        bold = [max(hope, belief * self._boldness) for belief, hope in zip(judged.belief, judged.promise, strict=True)]
        return replace(judged, promise=bold)


class Gym:
    """One process's models and open corpora."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._settings = folder, Settings.load()
        self._embedders = LocalEmbedders(self._settings.embedder, self._settings.cache_dir)
        folder.mkdir(parents=True, exist_ok=True)
        reranker = LocalReranker(self._settings.reranker, self._settings.cache_dir)
        self._reranker = RememberingReranker(reranker, folder / "scores.sqlite")
        self._shelves: dict[str, Shelf] = {}
        self.run = asyncio.new_event_loop().run_until_complete

    def shelf(self, name: str) -> Shelf:
        if name not in self._shelves:
            self._shelves[name] = Shelf(self._folder / name)
        return self._shelves[name]

    async def index(self, corpus: Corpus) -> None:
        if not self.shelf(corpus.name).is_filled:
            await self.shelf(corpus.name).fill(corpus, self._embedders, self._settings)

    async def retriever(self, lesson: Lesson) -> Retriever:
        shelf = self.shelf(lesson.corpus)
        backends = Backends(shelf.text, DenseSearch(shelf.vectors, self._embedders), self._reranker)
        scope = await shelf.scope(lesson.question.among, self._settings)
        return Retriever(backends, scope, self._settings.search, Monitor(lambda event: None))

    async def play(self, lessons: list[Lesson], boldness: float, guided: bool) -> list[Episode]:
        weights.load.cache_clear()  # the last fit has replaced them
        return [await self._play(lesson, boldness * (random.random() < 0.6), guided) for lesson in lessons]

    async def _play(self, lesson: Lesson, boldness: float, guided: bool) -> Episode:
        question, explorer = lesson.question, Explorer(lesson.question, boldness, guided)
        task = Task(question.text, "default", Budget(self._settings.search.context_window))
        bounds = Bounds(self._settings.limits, self._settings.limits.turns, time.monotonic() + 3600)
        with closing(await self.retriever(lesson)) as retriever:
            rollout = Rollout(ScoutPolicy(explorer), task, retriever, bounds)
            ranked = rank_rollout(await rollout.run(), rollout.context)
            seen = {id: sighting.hit for id, sighting in rollout.context.seen.items()}
            shown = [each for turn in rollout.trajectory for step in turn.steps for each in step.shown]
            episode = Episode(
                lesson,
                list(dict.fromkeys(entry.chunk.doc_id for entry in ranked)),
                {entry.chunk.doc_id for entry in ranked if entry.evidence},
                len(rollout.trajectory),
                sum(each.score is not None for each in shown),
                list(_story(rollout, ranked, question)),
                _examples(explorer.graphs, question),
            )
            for call, _ in explorer.view.steps():
                origin = seen[call.origin].chunk if getattr(call, "origin", None) else None
                if isinstance(call, SearchCorpus) and (origin is None or is_gold(origin, question)):
                    found = await candidates(call, question.text, origin, retriever)
                    gold = [np.nan if hit.chunk.id in call.settled else _label(hit, origin, question) for hit in found]
                    if found:
                        episode.lists.append((table(found).astype(np.float16), np.array(gold)))
        return episode


def _label(hit: Hit, origin: Chunk | None, question: Question) -> float:
    """Gold that a chance word led to teaches nothing about leads."""
    if not is_gold(hit.chunk, question):
        return 0
    links = question.gold[hit.chunk.doc_id]
    if origin is None or not links or origin.doc_id == hit.chunk.doc_id:
        return 1
    return 1 if any(Words(link).content & Words(hit.lead.phrase).content for link in links) else np.nan


def _story(rollout: Rollout, ranked: list[Ranked], question: Question) -> Iterator[str]:
    def told(chunk: Chunk) -> str:
        return f"{'*' * is_gold(chunk, question)}{chunk.title or chunk.text[:40]!r}"

    seen = {id: sighting.hit.chunk for id, sighting in rollout.context.seen.items()}
    for step in (step for turn in rollout.trajectory for step in turn.steps if step.shown):
        origin = told(seen[step.call.origin]) if step.call.origin else ""
        hits = (f"{told(seen[each.chunk_id])} by {each.lead} {round(each.score or -99)}" for each in step.shown)
        yield f"{origin} {step.call.query}: {' | '.join(hits)}"
    yield " | ".join(f"{told(entry.chunk)} {entry.score:.2f}" for entry in ranked[:8])


def _examples(graphs: list[Graph], question: Question) -> list[dict]:
    """Following a passage paid if it reached gold that was not in view, or joined gold that no lead had joined."""
    ends = [
        {
            (graph.chunks[edge.parent].id, graph.chunks[edge.child].id, is_gold(edge.hit.chunk, question))
            for edge in graph.edges
        }
        for graph in graphs
    ]
    ways = set().union(*ends)
    tried = {graph.chunks[place].id for graph in graphs for place in graph.followed}
    examples = []
    for graph, known in zip(graphs, ends, strict=True):
        if not graph.chunks:
            continue
        gold = {chunk.id for chunk in graph.chunks if is_gold(chunk, question)}
        in_view = {chunk.id for chunk in graph.chunks}
        joined = {frozenset((parent, child)) for parent, child, _ in known if {parent, child} <= gold}
        pays = {
            parent
            for parent, child, to_gold in ways
            if to_gold and (child not in in_view or (parent in gold and frozenset((parent, child)) not in joined))
        }
        labels = [
            (
                chunk.id in gold,
                chunk.id in pays,
                place not in graph.followed and (chunk.id in tried or not question.gold),
            )
            for place, chunk in enumerate(graph.chunks)
        ]
        arrays = {**graph.arrays(), "labels": np.array(labels)}
        examples.append({name: array.astype(np.float16) for name, array in arrays.items()})
    return examples
