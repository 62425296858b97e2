"""The embedded text store: Tantivy finds chunks, and the ledger's heads decide which of them count."""

import heapq
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from hopscout.core.fields import FieldQuery, Fields, summarize
from hopscout.core.filters import has_value
from hopscout.core.listing import NameQuery
from hopscout.core.records import Chunk, ChunkCounts, Generation, Head, Intent, Selection, Swap
from hopscout.core.scope import Scope
from hopscout.errors import IndexDamaged, StorageError
from hopscout.stores.failures import as_storage_error
from hopscout.stores.text.catalog import dropped
from hopscout.stores.text.ledger import LEDGER_FILE, Ledger
from hopscout.stores.text.ledger_jobs import LedgerJobs
from hopscout.stores.text.ledger_records import LedgerRecords
from hopscout.stores.text.reads import CheckedReads, Grep, IndexFilter, IndexHits, Leads
from hopscout.stores.text.tantivy_index import ChunkIndex
from hopscout.stores.text.tantivy_queries import literals_query
from hopscout.stores.text.tantivy_reads import IndexedChunk, View
from hopscout.stores.threads import in_thread, read_in_thread, return_freed_memory

Result = TypeVar("Result")

_CHUNKS_OF_A_LARGE_WRITE = 32
_HEADS_A_LOOKUP = 128
_NAMES_A_QUERY = 8192
_OPEN_INDEXES = 128  # each holds a thread and its files' mappings


class EmbeddedTextStore(CheckedReads[IndexedChunk], LedgerJobs, LedgerRecords):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Beside the folder, so that a store which was lost whole is not taken for a new one.
        created = folder.with_name(f"{folder.name}.created")
        with as_storage_error(folder):
            folder.mkdir(parents=True, exist_ok=True)
            was_used = created.exists() or any(path.is_dir() for path in folder.iterdir())
            super().__init__(Ledger(folder / LEDGER_FILE, must_exist=was_used))
            created.touch()
        # Weak, so that an index in use is never opened twice: its lock and its reader must be the only ones.
        self._indexes: WeakValueDictionary[str, ChunkIndex] = WeakValueDictionary()
        self._kept_open: LRUCache[str, ChunkIndex] = LRUCache(_OPEN_INDEXES)
        self._lock = threading.Lock()

    def close(self) -> None:
        self._ledger.close()
        self._indexes.clear()
        self._kept_open.clear()

    async def aclose(self) -> None:
        self.close()

    @in_thread
    def generations(self, tenant: str, names: Sequence[str] | None = None) -> list[Generation]:
        return self._ledger.generations(tenant, names)

    @in_thread
    def all_generations(self) -> list[Generation]:
        return self._ledger.all_generations()

    @in_thread
    def create_generation(self, generation: Generation) -> Generation:
        return self._ledger.create_generation(generation)

    @in_thread
    def amend_generation(self, expected: Generation, entry: Generation) -> bool:
        return self._ledger.amend_generation(expected, entry)

    @in_thread
    def drop_generation(self, generation: Generation) -> None:
        self._ledger.drop_generation(generation.id)
        with self._lock:
            index = self._forget(generation)
        with index.write_lock if index else threading.Lock():
            shutil.rmtree(self._folder / generation.id, ignore_errors=True)

    @in_thread
    def reset_if_unusable(self, generation: Generation) -> None:
        try:
            if index := self._index(generation):
                index.verify()
        except IndexDamaged:
            with self._lock:
                index = self._forget(generation)
                with index.write_lock if index else threading.Lock():
                    shutil.rmtree(self._folder / generation.id, ignore_errors=True)

    @in_thread
    def count_chunks(self, generation: Generation) -> ChunkCounts:
        if index := self._index(generation):
            index.verify()
        return ChunkCounts(self._ledger.count_chunks(generation.id), index.count() if index else 0)

    @in_thread
    def heads(self, scope: Scope, doc_ids: Sequence[str]) -> list[Head]:
        found = (self._ledger.heads(generation.id, doc_ids, with_text=True) for generation in scope.generations)
        return [head for heads in found for head in heads if scope.allows(head)]

    async def list_heads(self, scope: Scope, after: str | None, limit: int) -> list[Head]:
        return await read_in_thread(scope, lambda: list(islice(self._scan(scope, after or "", limit), limit)))

    async def find_heads(self, scope: Scope, name: NameQuery, after: str | None, limit: int) -> list[Head]:
        return await read_in_thread(scope, lambda: list(islice(self._named(scope, name, after or "", limit), limit)))

    @in_thread
    def children(self, generation: Generation, doc_ids: Sequence[str]) -> list[Head]:
        return self._ledger.children(generation.id, doc_ids)

    @in_thread
    def tombstones(self, generation: Generation, doc_ids: Sequence[str]) -> dict[str, int]:
        return self._ledger.tombstones(generation.id, doc_ids)

    @in_thread
    def list_tombstones(self, generation: Generation, after: str | None, limit: int) -> list[str]:
        return self._ledger.list_tombstones(generation.id, after or "", limit)

    async def count_documents(self, scope: Scope) -> int:
        return await read_in_thread(scope, lambda: self._count(scope))

    async def fields(self, scope: Scope, query: FieldQuery) -> Fields:
        def read() -> Fields:
            heads = (head for each in scope.generations for head in self._sample(scope, each, query.documents + 1))
            return summarize([head.metadata for head in sorted(heads, key=lambda head: head.version)], query)

        return await read_in_thread(scope, read)

    async def has_field(self, scope: Scope, name: str) -> bool:
        return bool(await self.list_heads(replace(scope, filter=has_value(name)), None, 1))

    @in_thread
    def put_chunks(self, generation: Generation, chunks: Sequence[Chunk]) -> None:
        if (index := self._index(generation)) is None:
            raise dropped(generation)
        try:
            index.put(chunks)
        except StorageError:
            if not self._ledger.has(generation):  # its folder went while this write waited
                raise dropped(generation) from None
            raise
        if len(chunks) >= _CHUNKS_OF_A_LARGE_WRITE:
            return_freed_memory()

    @in_thread
    def swap_heads(self, generation: Generation, swaps: Sequence[Swap]) -> list[bool]:
        return self._ledger.swap_heads(generation, swaps)

    @in_thread
    def remove_versions(self, generation: Generation, versions: Sequence[str]) -> None:
        if index := self._index(generation):
            index.remove_versions(versions)

    @in_thread
    def record_intent(self, intent: Intent) -> None:
        self._ledger.record_intent(intent)

    @in_thread
    def clear_intent(self, intent_id: str) -> None:
        self._ledger.clear_intent(intent_id)

    @in_thread
    def intents(self) -> list[Intent]:
        return self._ledger.intents()

    async def _find_by_words(self, query: str, index_filter: IndexFilter, most: int) -> IndexHits[IndexedChunk]:
        return _by_score(await self._in_each(index_filter, lambda view: view.by_words(query, most)), most)

    async def _find_by_leads(self, leads: Leads, index_filter: IndexFilter, most: int) -> IndexHits[IndexedChunk]:
        return _by_score(await self._in_each(index_filter, lambda view: view.by_leads(leads, most)), most)

    async def _counts(self, phrases: Sequence[str], index_filter: IndexFilter) -> list[int]:
        each = await self._in_each(index_filter, lambda view: view.counts(phrases))
        return [sum(counts[at] for counts in each) for at in range(len(phrases))]

    async def _find_by_pattern(self, grep: Grep, index_filter: IndexFilter, most: int) -> IndexHits[IndexedChunk]:
        def scan() -> IndexHits[IndexedChunk]:
            scans = (view.in_order(literals_query(grep.needs), 2 * most + 64) for view in self._views(index_filter))
            return grep.confirm(heapq.merge(*scans, key=lambda row: (row.doc_id, row.ordinal)), most)

        return await read_in_thread(index_filter.scope, scan)

    async def _find_by_id(self, scope: Scope, chunk_ids: Sequence[str]) -> list[IndexedChunk]:
        index_filter = IndexFilter(scope, Selection(only=frozenset(chunk_ids)))
        return list(chain(*await self._in_each(index_filter, lambda view: view.chunks(len(chunk_ids) + 1))))

    async def _validated(self, scope: Scope, rows: list[IndexedChunk]) -> list[Chunk]:
        def current() -> dict[tuple[str, str, int], Chunk]:
            return {
                (chunk.generation, chunk.version, chunk.ordinal): chunk
                for generation_id in {row.generation for row in rows}
                for chunks in self._ledger.chunks(generation_id, rows)
                if scope.allows(chunks[0])
                for chunk in chunks
            }

        found = await read_in_thread(scope, current)
        return [chunk for row in rows if (chunk := found.get((row.generation, row.version, row.ordinal)))]

    async def _in_each(self, index_filter: IndexFilter, read: Callable[[View], Result]) -> list[Result]:
        return await read_in_thread(index_filter.scope, lambda: list(map(read, self._views(index_filter))))

    def _views(self, index_filter: IndexFilter) -> list[View]:
        return [index.view(index_filter) for index in map(self._index, index_filter.scope.generations) if index]

    def _count(self, scope: Scope) -> int:
        if scope.filter is not None:
            return sum(1 for _ in self._scan(scope, "", _HEADS_A_LOOKUP))
        if scope.ignores_acl:
            return sum(self._ledger.count(generation.id) for generation in scope.generations)
        groups = (group for generation in scope.generations for group in self._ledger.counts_by_acl(generation.id))
        return sum(count for acl, count in groups if scope.may_read(acl))

    def _scan(self, scope: Scope, after: str, wanted: int) -> Iterator[Head]:
        scans = (scan for each in scope.generations for scan in self._candidates(scope, each, after, wanted))
        return filter(scope.allows, heapq.merge(*scans, key=lambda head: head.doc_id))

    def _candidates(self, scope: Scope, generation: Generation, after: str, wanted: int) -> list[Iterator[Head]]:
        """Returns streams of heads, each in order of id. A complete index narrows them to the scope."""
        if (scope.filter is not None or not scope.ignores_acl) and (index := self._complete_index(generation)):
            indexed = self._heads_of(
                generation, index.view(IndexFilter(scope)).documents(after, wanted + _HEADS_A_LOOKUP)
            )
            return [indexed, self._ledger.scan(generation.id, after, without_chunks=True)]
        return [self._ledger.scan(generation.id, after)]

    def _named(self, scope: Scope, name: NameQuery, after: str, wanted: int) -> Iterator[Head]:
        """Yields the heads in scope that match a name. Past the first few, the index says which are in scope."""
        [generation] = scope.generations
        doc_ids = self._ledger.named(generation.id, name, after)

        def checked(heads: Iterable[Head]) -> Iterator[Head]:
            return (head for head in heads if name.matches(head.doc_id, head.title) and scope.allows(head))

        def read(some: list[str]) -> Iterator[Head]:
            return checked(sorted(self._ledger.heads(generation.id, some, False), key=lambda head: head.doc_id))

        yield from read(first := list(islice(doc_ids, wanted + _HEADS_A_LOOKUP)))
        if first and (index := self._complete_index(generation)):
            view = index.view(IndexFilter(scope))
            batches = iter(lambda: list(islice(doc_ids, _NAMES_A_QUERY)), [])
            indexed = self._heads_of(generation, chain.from_iterable(view.among(some, wanted) for some in batches))
            unindexed = self._ledger.scan(generation.id, first[-1], without_chunks=True)
            yield from checked(heapq.merge(indexed, unindexed, key=lambda head: head.doc_id))
        else:
            while some := list(islice(doc_ids, _HEADS_A_LOOKUP)):
                yield from read(some)

    def _sample(self, scope: Scope, generation: Generation, wanted: int) -> Iterator[Head]:
        """Yields heads in scope, among them the `wanted` of lowest version. Versions are random, so that is fair."""
        index = self._complete_index(generation)
        unindexed = self._ledger.scan(generation.id, "", without_chunks=index is not None)
        indexed = self._heads_of(generation, iter(index.view(IndexFilter(scope)).sample(wanted) if index else ()))
        return chain(filter(scope.allows, indexed), islice(filter(scope.allows, unindexed), wanted))

    def _complete_index(self, generation: Generation) -> ChunkIndex | None:
        with suppress(IndexDamaged):
            if (index := self._index(generation)) and index.count() >= self._ledger.count_chunks(generation.id):
                return index
        return None

    def _heads_of(self, generation: Generation, doc_ids: Iterator[str]) -> Iterator[Head]:
        distinct = (doc_id for doc_id, _ in groupby(doc_ids))
        while some := list(islice(distinct, _HEADS_A_LOOKUP)):
            heads = self._ledger.heads(generation.id, some, with_text=False)
            yield from sorted((head for head in heads if head.spans), key=lambda head: head.doc_id)

    def _forget(self, generation: Generation) -> ChunkIndex | None:
        self._kept_open.pop(generation.id, None)
        return self._indexes.pop(generation.id, None)

    def _index(self, generation: Generation) -> ChunkIndex | None:
        with self._lock:
            index = self._indexes.get(generation.id)
            if index is None and self._ledger.has(generation):
                index = self._indexes[generation.id] = ChunkIndex(generation.id, self._folder / generation.id)
            if index:
                self._kept_open[generation.id] = index
            return index


def _by_score(rankings: list[list[IndexedChunk]], most: int) -> IndexHits[IndexedChunk]:
    return IndexHits(sorted(chain(*rankings), key=lambda row: (-row.score, row.doc_id, row.ordinal))[:most])
