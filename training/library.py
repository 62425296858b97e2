"""The corpora, indexed by the product's own writer. Vectors are plain arrays, which many processes can read."""

from functools import cache
from pathlib import Path

import numpy as np

from hopscout.documents import DocumentInput
from hopscout.filters import entries, matches, parse_filter
from hopscout.ingest.writer import Writer
from hopscout.scope import Caller, Scope
from hopscout.settings import Settings
from hopscout.stores.text.embedded import EmbeddedTextStore
from training.corpus import Corpus

_ID_FIELD = "training_id"


@cache
def _entries(doc_id: str) -> list:
    return list(entries({_ID_FIELD: doc_id}))


class ExactVectors:
    """A vector store for one collection that never changes."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.doc_ids: list[str] = []
        self.rows = []

    async def put(self, generation, chunks, vectors) -> None:
        self.ids += [chunk.id for chunk in chunks]
        self.doc_ids += [chunk.doc_id for chunk in chunks]
        self.rows = np.vstack([*([self.rows] if len(self.rows) else []), np.array(vectors, np.float32)])

    async def remove_versions(self, generation, versions) -> None:
        assert not versions

    async def nearest(self, scope, vector, limit, selection) -> list[str]:
        only = selection.only
        places = np.arange(len(self.ids)) if only is None else np.flatnonzero([id in only for id in self.ids])
        if scope.filter is not None:
            places = [at for at in places if matches(scope.filter, _entries(self.doc_ids[at]))]
        order = np.argsort(-(self.rows[places] @ np.array(vector, np.float32)), kind="stable")
        return [self.ids[places[at]] for at in order[:limit]]


class Shelf:
    """One corpus on disk."""

    def __init__(self, folder: Path) -> None:
        self._vectors_file = folder / "vectors.npz"
        self.text = EmbeddedTextStore(folder / "text")
        self.vectors = ExactVectors()
        if self.is_filled:
            stored = np.load(self._vectors_file)
            self.vectors.ids, self.vectors.doc_ids = stored["ids"].tolist(), stored["doc_ids"].tolist()
            self.vectors.rows = stored["rows"]

    @property
    def is_filled(self) -> bool:
        return self._vectors_file.exists()

    async def fill(self, corpus: Corpus, embedders, settings: Settings) -> None:
        documents = [
            DocumentInput.parse({**each, "metadata": {**(each.get("metadata") or {}), _ID_FIELD: each["id"]}})
            for each in corpus.documents
        ]
        await Writer(self.text, self.vectors, embedders, settings.chunking).add(Caller().tenant, "corpus", documents)
        np.savez(self._vectors_file, **vars(self.vectors))

    async def scope(self, among: tuple[str, ...], settings: Settings) -> Scope:
        condition = parse_filter({_ID_FIELD: {"$in": list(among)}}, settings.limits) if among else None
        return Scope(Caller(), tuple(await self.text.generations(Caller().tenant)), condition)
