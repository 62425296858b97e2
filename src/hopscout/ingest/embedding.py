"""Gives a document its spans and their vectors: the stored ones if its text is unchanged, else new ones."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from hopscout.ingest.chunking import Chunker
from hopscout.protocols import Embedder, Embedders, Vector, VectorStore
from hopscout.records import Chunk, EmbedderSpec, Generation, Head, Section, Span, heading
from hopscout.scope import Scope
from hopscout.text import titled

Wording = tuple[str, str]  # title and text: all that the vectors depend on


@dataclass(frozen=True)
class Embedded:
    spans: tuple[Span, ...]
    sections: tuple[Section, ...]
    vectors: list[Vector]


class DocumentEmbedder:
    def __init__(self, vectors: VectorStore, embedders: Embedders) -> None:
        self._vectors = vectors
        self._embedders = embedders
        self._chunkers: dict[tuple[EmbedderSpec, int], Chunker] = {}

    async def embed(
        self, generation: Generation, wordings: set[Wording], stored: Sequence[Head]
    ) -> dict[Wording, Embedded]:
        reused = await self._reuse(generation, [head for head in stored if _wording(head) in wordings])
        return reused | await self._compute(generation, list(wordings - reused.keys()))

    async def embed_chunks(self, generation: Generation, chunks: Sequence[Chunk]) -> list[Vector]:
        """The vectors that these chunks were written with."""
        if not chunks:
            return []
        embedder = await self._embedders.get(generation.embedder)

        def passages() -> list[str]:
            chunker = self._chunker(generation, embedder)
            return [titled(chunker.heading(chunk.heading), chunk.text) for chunk in chunks]

        return await embedder.embed_passages(await asyncio.to_thread(passages))

    def _chunker(self, generation: Generation, embedder: Embedder) -> Chunker:
        key = generation.embedder, generation.chunk_tokens
        if key not in self._chunkers:
            self._chunkers[key] = Chunker(embedder.tokenizer_json, generation.chunk_tokens)
        return self._chunkers[key]

    async def _reuse(self, generation: Generation, heads: list[Head]) -> dict[Wording, Embedded]:
        ids = {head.version: [chunk.id for chunk in head.chunks()] for head in heads}
        if not (every_id := [id for chunk_ids in ids.values() for id in chunk_ids]):
            return {}
        found = await self._vectors.vectors(Scope.for_writer(generation), every_id)
        return {
            _wording(head): Embedded(head.spans, head.sections, [found[id] for id in ids[head.version]])
            for head in heads
            if all(id in found for id in ids[head.version])
        }

    async def _compute(self, generation: Generation, wordings: list[Wording]) -> dict[Wording, Embedded]:
        if not wordings:
            return {}
        embedder = await self._embedders.get(generation.embedder)

        def cut() -> tuple[list[list[tuple[Span, Section]]], list[str]]:
            chunker = self._chunker(generation, embedder)
            layouts = [chunker.layout(title, text) for title, text in wordings]
            return layouts, [
                titled(chunker.heading(heading(title, section)), text[start:end])
                for (title, text), layout in zip(wordings, layouts, strict=True)
                for (start, end), section in layout
            ]

        layouts, passages = await asyncio.to_thread(cut)
        vectors = iter(await embedder.embed_passages(passages))
        return {
            wording: Embedded(
                tuple(span for span, _ in layout),
                tuple(section for _, section in layout),
                [next(vectors) for _ in layout],
            )
            for wording, layout in zip(wordings, layouts, strict=True)
        }


def _wording(head: Head) -> Wording:
    return head.title, head.text or ""
