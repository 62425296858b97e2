"""The embedded vector store: one Qdrant Edge shard for each embedder, searched exactly."""

import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import qdrant_edge as edge

from hopscout.filters import digest
from hopscout.protocols import Vector
from hopscout.records import Chunk, EmbedderSpec, Generation, Selection
from hopscout.scope import Scope
from hopscout.stores.batching import slices
from hopscout.stores.failures import as_storage_error
from hopscout.stores.threads import in_thread
from hopscout.stores.vectors.payload import (
    KEYWORD_FIELDS,
    RANK_FIELDS,
    TIE_ROOMS,
    Filters,
    holds_every_tie,
    payload,
    point_id,
    ranked,
)

_POINTS_AN_UPDATE = 256  # Edge holds the GIL for the length of a call


class EdgeVectorStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._filters = Filters(edge)
        self._shards: dict[EmbedderSpec, edge.EdgeShard] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        with self._lock:
            while self._shards:
                self._shards.popitem()[1].close()

    async def aclose(self) -> None:
        self.close()

    @in_thread
    def nearest(self, scope: Scope, vector: Vector, limit: int, selection: Selection) -> list[str]:
        for room in TIE_ROOMS:
            request = edge.QueryRequest(
                limit=limit + room,
                query=edge.Query.Nearest(list(vector)),
                filter=self._filters.scope(scope, selection),
                with_payload=RANK_FIELDS,
            )
            with self._shard(scope.generations[0]) as shard:
                points: list[Any] = shard.query(request)
            if holds_every_tie(points, limit, room):
                break
        return ranked(points, limit)

    @in_thread
    def vectors(self, scope: Scope, chunk_ids: Sequence[str]) -> dict[str, Vector]:
        request = edge.ScrollRequest(
            limit=len(chunk_ids) + 1,
            filter=self._filters.scope(scope, Selection(only=frozenset(chunk_ids))),
            with_payload=["chunk"],
            with_vector=True,
        )
        with self._shard(scope.generations[0]) as shard:
            records: list[Any] = shard.scroll(request)[0]
        return {record.payload["chunk"]: record.vector for record in records}

    @in_thread
    def put(self, generation: Generation, chunks: Sequence[Chunk], vectors: Sequence[Vector]) -> None:
        points = [
            edge.Point(point_id(chunk.id), list(vector), payload(generation, chunk))
            for chunk, vector in zip(chunks, vectors, strict=True)
        ]
        self._apply(
            generation, *(edge.UpdateOperation.upsert_points(list(part)) for part in slices(points, _POINTS_AN_UPDATE))
        )

    @in_thread
    def remove_versions(self, generation: Generation, versions: Sequence[str]) -> None:
        doomed = self._filters.versions(generation, versions)
        self._apply(generation, edge.UpdateOperation.delete_points_by_filter(doomed))

    @in_thread
    def drop_generation(self, generation: Generation) -> None:
        doomed = self._filters.versions(generation, None)
        self._apply(generation, edge.UpdateOperation.delete_points_by_filter(doomed))
        # A shard never shrinks, so that of an embedder which is no longer used must go whole.
        with self._shard(generation) as shard:
            if not shard.scroll(edge.ScrollRequest(limit=1))[0]:
                self._shards.pop(generation.embedder).close()
                _remove_shard(self._path(generation.embedder))

    def _apply(self, generation: Generation, *operations: edge.UpdateOperation) -> None:
        for operation in operations:
            with self._shard(generation) as shard:
                shard.update(operation)
        with self._shard(generation) as shard:
            shard.flush()

    def _path(self, spec: EmbedderSpec) -> Path:
        return self._folder / digest(spec.model, spec.revision)

    @contextmanager
    def _shard(self, generation: Generation) -> Iterator[edge.EdgeShard]:
        spec = generation.embedder
        path = self._path(spec)
        with self._lock, as_storage_error(path):
            if spec not in self._shards:
                if not path.exists():
                    _create_shard(path, spec.dimension)
                self._shards[spec] = edge.EdgeShard.load(str(path))
            yield self._shards[spec]


def _remove_shard(path: Path) -> None:
    shutil.rmtree(path.rename(path.with_suffix(".draft")))


def _create_shard(path: Path, dimension: int) -> None:
    """Built aside and renamed, so that a crash leaves no half of a shard."""
    draft = path.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    config = edge.EdgeConfig(vectors=edge.EdgeVectorParams(dimension, edge.Distance.Dot))
    shard = edge.EdgeShard.create(str(draft), config)
    for field in KEYWORD_FIELDS:
        shard.update(edge.UpdateOperation.create_field_index(field, edge.PayloadSchemaType.Keyword))
    shard.flush()
    shard.close()
    draft.rename(path)
