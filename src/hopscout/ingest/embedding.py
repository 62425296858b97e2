"""Gives a document its spans and their vectors: the stored ones if its text is unchanged, else new ones."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from hopscout.ingest.chunking import Chunker
from hopscout.protocols import Embedder, Embedders, Vector, VectorStore
from hopscout.records import Chunk, EmbedderSpec, Generation, Head, Section, Span, heading, new_id
from hopscout.scope import Scope
from hopscout.settings import ChunkingSettings
from hopscout.text import titled

Wording = tuple[str, str]  # title and text: all that the vectors depend on


@dataclass(frozen=True)
class Embedded:
    spans: tuple[Span, ...]
    sections: tuple[Section, ...]
    vectors: Sequence[Vector]


async def configured_generation(tenant: str, name: str, embedders: Embedders, chunking: ChunkingSettings) -> Generation:
    embedder = await embedders.get()
    return Generation(new_id(), tenant, name, embedder.spec, min(chunking.max_tokens, embedder.window))


class DocumentEmbedder:
    def __init__(self, embedders: Embedders) -> None:
        self._embedders = embedders
        self._chunkers: dict[tuple[EmbedderSpec, int], Chunker] = {}

    async def embed(
        self, generation: Generation, wordings: set[Wording], stored: Sequence[Head], vectors: VectorStore
    ) -> dict[Wording, Embedded]:
        reused = await _reuse(generation, [head for head in stored if wording_of(head) in wordings], vectors)
        return reused | await self.compute(generation, list(wordings - reused.keys()))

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

    async def compute(self, generation: Generation, wordings: list[Wording]) -> dict[Wording, Embedded]:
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


async def _reuse(generation: Generation, heads: list[Head], vectors: VectorStore) -> dict[Wording, Embedded]:
    ids = {head.version: [chunk.id for chunk in head.chunks()] for head in heads}
    if not (every_id := [id for chunk_ids in ids.values() for id in chunk_ids]):
        return {}
    found = await vectors.vectors(Scope.for_writer(generation), every_id)
    return {
        wording_of(head): Embedded(head.spans, head.sections, [found[id] for id in ids[head.version]])
        for head in heads
        if all(id in found for id in ids[head.version])
    }


def wording_of(head: Head) -> Wording:
    return head.title, head.text or ""
