"""Dense search: embeds the query as each collection was embedded, and asks the vector store."""

import asyncio
from dataclasses import replace
from itertools import chain, zip_longest

from hopscout.protocols import Embedders, VectorStore
from hopscout.records import EmbedderSpec, Selection
from hopscout.scope import Scope


class DenseSearch:
    def __init__(self, store: VectorStore, embedders: Embedders) -> None:
        self._store = store
        self._embedders = embedders

    async def search(self, scope: Scope, query: str, limit: int, selection: Selection) -> list[str]:
        async def under(spec: EmbedderSpec) -> list[str]:
            [vector] = await (await self._embedders.get(spec)).embed_queries([query])
            generations = tuple(generation for generation in scope.generations if generation.embedder == spec)
            return await self._store.nearest(replace(scope, generations=generations), vector, limit, selection)

        specs = dict.fromkeys(generation.embedder for generation in scope.generations)
        # Similarities from different embedders do not compare, so their lists take turns.
        rankings = await asyncio.gather(*map(under, specs))
        return [chunk_id for chunk_id in chain(*zip_longest(*rankings)) if chunk_id][:limit]
