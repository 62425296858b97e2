"""One search's way to the stores and the reranker. It holds the scope, out of the policy's reach."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from hopscout.errors import HopscoutError, IndexDamaged, Unavailable
from hopscout.filters import Compare, leaves
from hopscout.integrity import IndexChecker
from hopscout.protocols import Reranker, TextStore, VectorSearch
from hopscout.records import Chunk, Head, Matches, Selection, chunk_id
from hopscout.results import Degradation
from hopscout.rollout import Hit
from hopscout.scope import Scope
from hopscout.settings import SearchSettings
from hopscout.text import titled
from hopscout.tools.fusion import fuse
from hopscout.tools.marks import Marked
from hopscout.tools.monitor import Monitor
from hopscout.tools.scores import Pair, ScoreCache

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

_FEW_RANGES = 8
_FEW_CHUNKS = 2000


@dataclass(frozen=True)
class Backends:
    text: TextStore
    vectors: VectorSearch
    reranker: Reranker
    scores: ScoreCache = field(default_factory=lambda: ScoreCache(0))

    @cached_property
    def indexes(self) -> IndexChecker:
        return IndexChecker(self.text, self.vectors)


class Retriever:
    """Work that two calls both need is done once. `close` cancels whatever is still running."""

    def __init__(self, backends: Backends, scope: Scope, settings: SearchSettings, monitor: Monitor) -> None:
        self.settings = settings
        self.monitor = monitor
        self._backends = backends
        self.scope = scope
        self._shared: dict[Hashable, asyncio.Task[Any]] = {}
        self._scoring: dict[Pair, asyncio.Task[dict[Pair, float] | None]] = {}
        self._words: dict[str, Marked] = {}

    def close(self) -> None:
        for task in (*self._shared.values(), *self._scoring.values()):
            if not task.cancel() and not task.cancelled():
                task.exception()  # whoever needed it has been told

    async def once(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        if key not in self._shared:
            self._shared[key] = asyncio.create_task(work())
        result: Result = await asyncio.shield(self._shared[key])
        return result

    def words(self, chunk: Chunk) -> Marked:
        if chunk.id not in self._words:
            self._words[chunk.id] = Marked(titled(chunk.heading, chunk.text))
        return self._words[chunk.id]

    async def both(self, query: str, selection: Selection) -> tuple[list[Chunk], list[Chunk]]:
        """The hits of BM25 and those of dense search, which run at once."""
        return await self.once(("both", query, selection), lambda: self._both(query, selection))

    async def hybrid(self, query: str, selection: Selection) -> list[Chunk]:
        """Both, fused by rank."""
        rankings = await self.both(query, selection)
        scores = fuse([chunk.id for chunk in ranking] for ranking in rankings)
        chunks = {chunk.id: chunk for ranking in rankings for chunk in ranking}
        return sorted(chunks.values(), key=lambda chunk: (-scores[chunk.id], chunk.place))

    async def nearest(self, query: str, limit: int, selection: Selection) -> list[str]:
        return await self.once(("nearest", query, limit, selection), lambda: self._nearest(query, limit, selection))

    async def counts(self, phrases: Mapping[str, str]) -> dict[str, int]:
        """How many chunks in scope hold each phrase, under the same keys."""
        spelled = tuple(phrases.values())
        with self.monitor.timing("bm25"):
            counts = await self.once(("counts", spelled), lambda: self._backends.text.counts(self.scope, spelled))
        return dict(zip(phrases, counts, strict=True))

    async def holding(self, phrases: Mapping[str, float], titles: Sequence[str], query: str, limit: int) -> list[Chunk]:
        if not phrases and not titles:
            return []
        with self.monitor.timing("bm25"):
            return await self._backends.text.holding(self.scope, phrases, titles, query, limit)

    async def grep(self, pattern: str, limit: int) -> Matches:
        with self.monitor.timing("bm25"):
            return await self._backends.text.grep(self.scope, pattern, limit, self.settings.grep_budget_s)

    async def heads(self, doc_id: str) -> list[Head]:
        with self.monitor.timing("bm25"):
            return await self._backends.text.heads(self.scope, [doc_id])

    async def current(self, chunk_ids: Sequence[str]) -> list[Chunk]:
        with self.monitor.timing("bm25"):
            return await self._backends.text.chunks(self.scope, chunk_ids) if chunk_ids else []

    async def rerank(self, query: str, hits: Sequence[Hit]) -> list[Hit]:
        return await self.rerank_pairs(hits, [(query, titled(hit.chunk.heading, hit.chunk.text)) for hit in hits])

    async def rerank_pairs(self, hits: Sequence[Hit], pairs: Sequence[Pair]) -> list[Hit]:
        """Each hit scored by its pair, best first. With the reranker down, unscored and as given."""
        if fresh := [pair for pair in dict.fromkeys(pairs) if pair not in self._scoring]:
            self._scoring |= dict.fromkeys(fresh, asyncio.create_task(self._score(fresh)))
        scored = []
        for hit, pair in zip(hits, pairs, strict=True):
            if (scores := await asyncio.shield(self._scoring[pair])) is None:
                return list(hits)
            scored.append(replace(hit, score=scores[pair]))
        return sorted(scored, key=lambda hit: (-(hit.score or 0), hit.chunk.place))

    async def _both(self, query: str, selection: Selection) -> tuple[list[Chunk], list[Chunk]]:
        limit = self.settings.hits_per_retriever

        async def by_keyword() -> list[Chunk]:
            with self.monitor.timing("bm25"):
                return await self._backends.text.search(self.scope, query, limit, selection)

        keyword, nearest, _ = await asyncio.gather(
            by_keyword(), self.nearest(query, limit, selection), self.once("indexes", self._check_indexes)
        )
        chunks = {chunk.id: chunk for chunk in keyword}
        chunks |= {chunk.id: chunk for chunk in await self.current([id for id in nearest if id not in chunks])}
        dense = [chunks[id] for id in nearest if id in chunks]
        # Whole indexes hold the same chunks, and dense search gives as many as there are.
        if len(dense) < max(len(keyword), len(nearest)) and Degradation.DENSE_UNAVAILABLE not in self.monitor.degraded:
            await self.once("indexes, afresh", lambda: self._check_indexes(afresh=True))
        return keyword, dense

    async def _check_indexes(self, afresh: bool = False) -> None:
        with suppress(HopscoutError):  # the search's own reads report a store that is down or damaged
            if not await self._backends.indexes.are_whole(self.scope.generations, afresh):
                self.monitor.degrade(Degradation.INDEX_INCOMPLETE)

    async def _nearest(self, query: str, limit: int, selection: Selection) -> list[str]:
        if Degradation.DENSE_UNAVAILABLE in self.monitor.degraded:
            return []  # a search waits for a stage that is down only once
        scope = self.scope
        if (passing := await self.once("passing", self._passing_many_ranges)) is not None:
            only = passing if selection.only is None else passing & selection.only
            scope, selection = replace(scope, filter=None), replace(selection, only=only)
        try:
            with self.monitor.timing("dense"):
                return await self._backends.vectors.search(scope, query, limit, selection)
        except (Unavailable, IndexDamaged) as error:
            logger.warning("Searching by keyword alone: %s", error)
            self.monitor.degrade(Degradation.DENSE_UNAVAILABLE)
            return []

    async def _passing_many_ranges(self) -> frozenset[str] | None:
        """The chunks in scope, if the filter has many ranges and few pass. A vector store would test every point."""
        ranges = sum(isinstance(leaf, Compare) for leaf in leaves(self.scope.filter))
        if ranges <= _FEW_RANGES or any(generation.is_attached for generation in self.scope.generations):
            return None
        with self.monitor.timing("bm25"):
            heads = await self._backends.text.list_heads(self.scope, None, _FEW_CHUNKS + 1)
        if sum(len(head.spans) or 1 for head in heads) > _FEW_CHUNKS:
            return None
        return frozenset(chunk_id(head.version, ordinal) for head in heads for ordinal in range(len(head.spans)))

    async def _score(self, pairs: list[Pair]) -> dict[Pair, float] | None:
        cache, tenant = self._backends.scores, self.scope.caller.tenant
        scores = {pair: score for pair in pairs if (score := cache.get(tenant, pair)) is not None}
        if not (unknown := [pair for pair in pairs if pair not in scores]):
            return scores
        if Degradation.RERANKER_UNAVAILABLE in self.monitor.degraded:
            return None
        try:
            with self.monitor.timing("rerank"):
                scored = dict(zip(unknown, await self._backends.reranker.score(unknown), strict=True))
        except Unavailable as error:
            logger.warning("Going on without reranking: %s", error)
            self.monitor.degrade(Degradation.RERANKER_UNAVAILABLE)
            return None
        self.monitor.usage.reranked_pairs += len(unknown)
        for pair, score in scored.items():
            cache.put(tenant, pair, score)
        return scores | scored
