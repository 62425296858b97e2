"""One search's way to the stores and the reranker. It holds the scope, out of the policy's reach."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from hopscout.errors import Unavailable
from hopscout.protocols import Reranker, TextStore, VectorSearch
from hopscout.records import Chunk, Head, Holders, Matches, Selection
from hopscout.results import Degradation
from hopscout.rollout import Hit
from hopscout.scope import Scope
from hopscout.settings import SearchSettings
from hopscout.text import titled
from hopscout.tools.fusion import fuse
from hopscout.tools.monitor import Monitor

logger = logging.getLogger(__name__)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Backends:
    text: TextStore
    vectors: VectorSearch
    reranker: Reranker


class Retriever:
    """Work that two calls both need is done once. `close` cancels whatever is still running."""

    def __init__(self, backends: Backends, scope: Scope, settings: SearchSettings, monitor: Monitor) -> None:
        self.settings = settings
        self.monitor = monitor
        self._backends = backends
        self.scope = scope
        self._shared: dict[Hashable, asyncio.Task[Any]] = {}
        self._scoring: dict[tuple[str, str], tuple[asyncio.Task[list[float] | None], int]] = {}

    def close(self) -> None:
        for task in (*self._shared.values(), *(task for task, _ in self._scoring.values())):
            if not task.cancel() and not task.cancelled():
                task.exception()  # whoever needed it has been told

    async def hybrid(self, query: str, selection: Selection) -> list[Chunk]:
        """BM25 and dense at once, fused by rank."""
        return await self._once(("hybrid", query, selection), lambda: self._hybrid(query, selection))

    async def nearest(self, query: str, limit: int, selection: Selection) -> list[str]:
        return await self._once(("nearest", query, limit, selection), lambda: self._nearest(query, limit, selection))

    async def holders(self, phrases: tuple[str, ...], limit: int) -> dict[str, Holders]:
        with self.monitor.timing("bm25"):
            return await self._once(
                ("holders", phrases, limit), lambda: self._backends.text.holders(self.scope, phrases, limit)
            )

    async def grep(self, pattern: str, limit: int) -> Matches:
        with self.monitor.timing("bm25"):
            return await self._backends.text.grep(self.scope, pattern, limit, self.settings.grep_budget_s)

    async def heads(self, doc_id: str) -> list[Head]:
        with self.monitor.timing("bm25"):
            return await self._backends.text.heads(self.scope, [doc_id])

    async def current(self, chunk_ids: Sequence[str]) -> list[Chunk]:
        with self.monitor.timing("bm25"):
            return await self._backends.text.chunks(self.scope, chunk_ids) if chunk_ids else []

    async def rerank(self, candidates: Sequence[tuple[str, Hit]]) -> list[Hit]:
        """Each hit scored against its query, best first. With the reranker down, unscored and as given."""
        fresh = {(query, hit.chunk.id): hit.chunk for query, hit in candidates}
        fresh = {key: chunk for key, chunk in fresh.items() if key not in self._scoring}
        if fresh:
            pairs = [(query, titled(chunk.heading, chunk.text)) for (query, _), chunk in fresh.items()]
            task = asyncio.create_task(self._score(pairs))
            self._scoring |= {key: (task, position) for position, key in enumerate(fresh)}
        scored = []
        for query, hit in candidates:
            task, position = self._scoring[query, hit.chunk.id]
            if (scores := await asyncio.shield(task)) is None:
                return [hit for _, hit in candidates]
            scored.append(replace(hit, score=scores[position]))
        return sorted(scored, key=lambda hit: (-(hit.score or 0), hit.chunk.place))

    async def _once(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        if key not in self._shared:
            self._shared[key] = asyncio.create_task(work())
        result: Result = await asyncio.shield(self._shared[key])
        return result

    async def _hybrid(self, query: str, selection: Selection) -> list[Chunk]:
        limit = self.settings.hits_per_retriever

        async def by_keyword() -> list[Chunk]:
            with self.monitor.timing("bm25"):
                return await self._backends.text.search(self.scope, query, limit, selection)

        keyword, nearest = await asyncio.gather(by_keyword(), self.nearest(query, limit, selection))
        chunks = {chunk.id: chunk for chunk in keyword}
        chunks |= {chunk.id: chunk for chunk in await self.current([id for id in nearest if id not in chunks])}
        scores = fuse([[chunk.id for chunk in keyword], [id for id in nearest if id in chunks]])
        return sorted(chunks.values(), key=lambda chunk: (-scores[chunk.id], chunk.place))

    async def _nearest(self, query: str, limit: int, selection: Selection) -> list[str]:
        if Degradation.DENSE_UNAVAILABLE in self.monitor.degraded:
            return []  # a search waits for a stage that is down only once
        try:
            with self.monitor.timing("dense"):
                return await self._backends.vectors.search(self.scope, query, limit, selection)
        except Unavailable as error:
            logger.warning("Searching by keyword alone: %s", error)
            self.monitor.degrade(Degradation.DENSE_UNAVAILABLE)
            return []

    async def _score(self, pairs: list[tuple[str, str]]) -> list[float] | None:
        if Degradation.RERANKER_UNAVAILABLE in self.monitor.degraded:
            return None
        try:
            with self.monitor.timing("rerank"):
                scores = await self._backends.reranker.score(pairs)
        except Unavailable as error:
            logger.warning("Going on without reranking: %s", error)
            self.monitor.degrade(Degradation.RERANKER_UNAVAILABLE)
            return None
        self.monitor.usage.reranked_pairs += len(pairs)
        return scores
