"""Rebuilds from the heads whatever the indexes lack: after a restore, or the loss of the vector store."""

import asyncio
from itertools import chain

from hopscout.ingest.commit import Committer
from hopscout.ingest.embedding import DocumentEmbedder
from hopscout.protocols import TextStore, VectorStore
from hopscout.records import Chunk, Generation
from hopscout.scope import Scope
from hopscout.stores.batching import slices

_DOCUMENTS_A_PAGE = 128
_CHUNKS_A_STEP = 512


class Repairer:
    def __init__(self, text: TextStore, vectors: VectorStore, embedder: DocumentEmbedder, committer: Committer) -> None:
        self._text = text
        self._vectors = vectors
        self._embedder = embedder
        self._committer = committer
        self._lock = asyncio.Lock()  # two at once would do everything twice

    async def repair(self, generation: Generation) -> int:
        scope, after, rebuilt = Scope.for_writer(generation), None, 0
        async with self._lock:
            while listed := await self._text.list_heads(scope, after, _DOCUMENTS_A_PAGE):
                heads = await self._text.heads(scope, [head.doc_id for head in listed])
                for chunks in slices(list(chain.from_iterable(head.chunks() for head in heads)), _CHUNKS_A_STEP):
                    rebuilt += await self._mend(generation, list(chunks))
                after = listed[-1].doc_id
        return rebuilt

    async def _mend(self, generation: Generation, chunks: list[Chunk]) -> int:
        scope, ids = Scope.for_writer(generation), [chunk.id for chunk in chunks]
        # A snapshot takes each index at its own moment, so a restored head can lack its chunks too.
        indexed = {chunk.id for chunk in await self._text.chunks(scope, ids)}
        embedded = await self._vectors.vectors(scope, ids)
        unindexed = [chunk for chunk in chunks if chunk.id not in indexed]
        unembedded = [chunk for chunk in chunks if chunk.id not in embedded]
        if unindexed or unembedded:
            vectors = await self._embedder.embed_chunks(generation, unembedded)
            await self._committer.refill(generation, unindexed, unembedded, vectors)
        return len(unembedded)
