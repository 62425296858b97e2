"""Chunks and embeds documents away from the writer, which then has only to check and commit them."""

import base64
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hopscout.documents import DocumentInput, Prepared
from hopscout.errors import InvalidInput
from hopscout.ingest.embedding import DocumentEmbedder, Embedded, configured_generation
from hopscout.protocols import Embedders
from hopscout.records import Generation
from hopscout.settings import ChunkingSettings

_FLOAT = np.dtype("<f4")


class Preparer:
    def __init__(self, embedders: Embedders, chunking: ChunkingSettings) -> None:
        self._embedders = embedders
        self._chunking = chunking
        self._embedder = DocumentEmbedder(embedders)

    async def prepare(
        self, documents: Sequence[DocumentInput], generation: Generation | None = None
    ) -> list[DocumentInput]:
        """For `generation`, or else for one that the settings would make."""
        generation = generation or await configured_generation("", "", self._embedders, self._chunking)
        wordings = [(document.title or "", document.text) for document in documents]
        embedded = await self._embedder.compute(generation, list(dict.fromkeys(wordings)))
        return [
            document.model_copy(update={"prepared": _pack(embedded[wording], generation)})
            for document, wording in zip(documents, wordings, strict=True)
        ]


def unpack(prepared: Prepared, text: str, generation: Generation) -> Embedded | None:
    """None if it was made for another embedder or chunk size."""
    if prepared.recipe != _recipe(generation):
        return None
    spans = tuple((start, end) for start, end, _ in prepared.layout)
    if not all(0 <= start <= end <= len(text) for start, end in spans):
        raise InvalidInput("prepared.layout: a chunk lies outside the text")
    if any(earlier[1] > later[0] for earlier, later in pairwise(spans)):
        raise InvalidInput("prepared.layout: the chunks must be in order, and must not overlap")
    shape = len(spans), generation.embedder.dimension
    try:
        vectors = np.frombuffer(base64.b64decode(prepared.vectors, validate=True), _FLOAT).reshape(shape)
    except ValueError:
        raise InvalidInput(f"prepared.vectors must be the base64 of {shape[0]} by {shape[1]} floats") from None
    if not (np.abs(vectors) <= 1.001).all():  # NaN fails too
        raise InvalidInput("prepared.vectors must be unit vectors")
    return Embedded(spans, tuple(tuple(section) for *_, section in prepared.layout), vectors.tolist())


def _pack(embedded: Embedded, generation: Generation) -> Prepared:
    return Prepared(
        recipe=_recipe(generation),
        layout=[(*span, list(section)) for span, section in zip(embedded.spans, embedded.sections, strict=True)],
        vectors=base64.b64encode(np.asarray(embedded.vectors, _FLOAT).tobytes()).decode(),
    )


def _recipe(generation: Generation) -> str:
    return f"{generation.embedder.model}@{generation.embedder.revision}/{generation.chunk_tokens}"
