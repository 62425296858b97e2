"""Turns documents, patches and deletions into commits, and retries a lost race."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from hopscout.documents import DocumentInput, DocumentPatch, Outcome
from hopscout.filters import Condition
from hopscout.ingest.commit import Committer
from hopscout.ingest.embedding import DocumentEmbedder, Embedded, Wording
from hopscout.ingest.repair import Repairer
from hopscout.protocols import Embedders, TextStore, Vector, VectorStore
from hopscout.records import Acl, Generation, Head, Swap, chunk_id, new_id
from hopscout.scope import Scope
from hopscout.settings import ChunkingSettings

_ATTEMPTS = 12
_DOCUMENTS_A_COMMIT = 256


@dataclass(frozen=True)
class _Content:
    title: str
    text: str
    metadata: dict[str, Any]
    acl: Acl

    @classmethod
    def of(cls, head: Head) -> "_Content":
        return cls(head.title, head.text or "", head.metadata, head.acl)

    def equals(self, other: "_Content") -> bool:
        # Through JSON, because Python holds True equal to 1, and a filter does not.
        same_metadata = json.dumps(self.metadata, sort_keys=True) == json.dumps(other.metadata, sort_keys=True)
        return same_metadata and self == other


@dataclass(frozen=True)
class _Change:
    doc_id: str
    apply: Callable[[_Content | None], _Content | None]  # from what is stored to what should be


class Writer:
    def __init__(self, text: TextStore, vectors: VectorStore, embedders: Embedders, chunking: ChunkingSettings) -> None:
        self.committer = Committer(text, vectors)
        self._text = text
        self._embedders = embedders
        self._chunking = chunking
        self._document_embedder = DocumentEmbedder(vectors, embedders)
        self._repairer = Repairer(text, vectors, self._document_embedder, self.committer)
        self._document_locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def add(self, tenant: str, collection: str, documents: Sequence[DocumentInput]) -> list[Outcome]:
        generation = await self._generation(tenant, collection)
        return await self._apply(generation, [_Change(new.id, partial(_replaced, new)) for new in documents])

    async def update(self, generation: Generation, doc_id: str, patch: DocumentPatch) -> Outcome:
        [outcome] = await self._apply(generation, [_Change(doc_id, partial(_patched, patch))])
        return outcome

    async def delete(self, generation: Generation, doc_ids: Sequence[str]) -> list[Outcome]:
        return await self._apply(generation, [_Change(doc_id, lambda _: None) for doc_id in doc_ids])

    async def delete_where(self, generation: Generation, condition: Condition) -> int:
        scope, after, deleted = Scope.for_writer(generation, condition), None, 0
        while heads := await self._text.list_heads(scope, after, _DOCUMENTS_A_COMMIT):
            # A document that changes meanwhile may no longer match, so its swap is left to fail.
            swaps = [Swap(head.doc_id, head.version, None) for head in heads]
            deleted += sum(await self.committer.commit(generation, swaps, {}))
            after = heads[-1].doc_id
        return deleted

    async def drop(self, generation: Generation) -> None:
        await self.committer.drop(generation)

    async def repair(self, generation: Generation) -> int:
        """Rebuilds what is missing, while writes go on. Returns how many chunks needed a new vector."""
        return await self._repairer.repair(generation)

    async def _generation(self, tenant: str, name: str) -> Generation:
        if existing := await self._text.generations(tenant, [name]):
            return existing[0]
        embedder = await self._embedders.get()
        chunk_tokens = min(self._chunking.max_tokens, embedder.window)
        return await self._text.create_generation(Generation(new_id(), tenant, name, embedder.spec, chunk_tokens))

    async def _apply(self, generation: Generation, changes: list[_Change]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for wave in _waves(changes):
            async with AsyncExitStack() as stack:
                # Writes of one document queue here rather than race. Sorted, so that none deadlocks.
                for doc_id in sorted(change.doc_id for change in wave):
                    lock = self._document_locks.setdefault((generation.id, doc_id), asyncio.Lock())
                    await stack.enter_async_context(lock)
                outcomes += await self._apply_wave(generation, wave)
        return outcomes

    async def _apply_wave(self, generation: Generation, wave: list[_Change]) -> list[Outcome]:
        done: dict[str, Outcome] = {}
        embeddings: dict[Wording, Embedded] = {}  # kept across attempts
        for _ in range(_ATTEMPTS):
            if pending := [change for change in wave if change.doc_id not in done]:
                done |= {str(outcome.id): outcome for outcome in await self._attempt(generation, pending, embeddings)}
        crowded_out = "Other writes kept changing this document; try again"
        return [done.get(c.doc_id) or Outcome(id=c.doc_id, status="failed", error=crowded_out) for c in wave]

    async def _attempt(
        self, generation: Generation, changes: list[_Change], embeddings: dict[Wording, Embedded]
    ) -> list[Outcome]:
        """Leaves out the documents that another writer changed first."""
        heads = await self._text.heads(Scope.for_writer(generation), [change.doc_id for change in changes])
        stored = {head.doc_id: head for head in heads}
        outcomes: list[Outcome] = []
        wanted: dict[str, _Content | None] = {}
        for change in changes:
            old = stored.get(change.doc_id)
            new = change.apply(_Content.of(old) if old else None)
            if old is None and new is None:
                outcomes.append(Outcome(id=change.doc_id, status="not_found"))
            elif old and new and new.equals(_Content.of(old)):
                outcomes.append(Outcome(id=change.doc_id, status="unchanged", version=old.version))
            else:
                wanted[change.doc_id] = new
        if not wanted:
            return outcomes

        wordings = {(new.title, new.text) for new in wanted.values() if new}
        embeddings |= await self._document_embedder.embed(generation, wordings - embeddings.keys(), heads)
        swaps = []
        vectors: dict[str, Vector] = {}
        for doc_id, new in wanted.items():
            head = None
            if new:
                embedded = embeddings[new.title, new.text]
                head = Head(
                    generation.id,
                    doc_id,
                    new_id(),
                    new.title,
                    new.metadata,
                    new.acl,
                    embedded.spans,
                    new.text,
                    embedded.sections,
                )
                vectors |= {chunk_id(head.version, ordinal): vector for ordinal, vector in enumerate(embedded.vectors)}
            swaps.append(Swap(doc_id, stored[doc_id].version if doc_id in stored else None, head))
        swapped = await self.committer.commit(generation, swaps, vectors)
        return outcomes + [_outcome(swap) for swap, won in zip(swaps, swapped, strict=True) if won]


def _replaced(document: DocumentInput, old: _Content | None) -> _Content:
    return _Content(document.title or "", document.text, document.metadata or {}, _acl(document, old))


def _patched(patch: DocumentPatch, old: _Content | None) -> _Content | None:
    if old is None:
        return None
    metadata = (patch.metadata or {}) if "metadata" in patch.model_fields_set else old.metadata
    return replace(old, metadata=metadata, acl=_acl(patch, old))


def _acl(source: DocumentInput | DocumentPatch, old: _Content | None) -> Acl:
    if "acl" not in source.model_fields_set:
        return old.acl if old else None
    return None if source.acl is None else tuple(dict.fromkeys(source.acl))


def _outcome(swap: Swap) -> Outcome:
    if swap.head is None:
        return Outcome(id=swap.doc_id, status="deleted")
    return Outcome(id=swap.doc_id, status="replaced" if swap.expected else "created", version=swap.head.version)


def _waves(changes: list[_Change]) -> Iterator[list[_Change]]:
    """Runs of changes to commit together, in order. A repeated id starts a new run, so the last one wins."""
    wave: dict[str, _Change] = {}
    for change in changes:
        if change.doc_id in wave or len(wave) == _DOCUMENTS_A_COMMIT:
            yield list(wave.values())
            wave = {}
        wave[change.doc_id] = change
    if wave:
        yield list(wave.values())
