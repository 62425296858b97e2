"""The embedded text store: Tantivy finds chunks, and the ledger's heads decide which of them count."""

import heapq
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from tantivy import Query

from hopscout.errors import StorageError
from hopscout.patterns import compile_pattern, required_literals
from hopscout.records import Chunk, Generation, Head, Holders, Intent, Matches, Selection, Swap
from hopscout.scope import Scope
from hopscout.stores.text.ledger import Ledger, dropped
from hopscout.stores.text.tantivy_index import (
    ChunkIndex,
    Row,
    both,
    literals_query,
    phrase_query,
    title_query,
    words_query,
)
from hopscout.stores.threads import in_thread

_ATTEMPTS = 8
_WIDENING = 4
_Targets = list[tuple[ChunkIndex, Query]]  # each index in scope, with the query for what is visible in it


class EmbeddedTextStore:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._ledger = Ledger(folder / "ledger.sqlite")
        self._indexes: dict[str, ChunkIndex] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        self._ledger.close()
        self._indexes.clear()

    @in_thread
    def generations(self, tenant: str, names: Sequence[str] | None = None) -> list[Generation]:
        return self._ledger.generations(tenant, names)

    @in_thread
    def create_generation(self, generation: Generation) -> Generation:
        return self._ledger.create_generation(generation)

    @in_thread
    def drop_generation(self, generation: Generation) -> None:
        with self._lock:
            self._ledger.drop_generation(generation.id)
            index = self._indexes.pop(generation.id, None)
        with index.write_lock if index else threading.Lock():
            shutil.rmtree(self._folder / generation.id, ignore_errors=True)

    @in_thread
    def search(self, scope: Scope, query: str, limit: int, selection: Selection) -> list[Chunk]:
        words = words_query(query)

        def find(targets: _Targets, most: int) -> list[Row]:
            rows = [row for index, visible in targets for row in index.best(both(words, visible), most)]
            return sorted(rows, key=lambda row: (-row.score, row.doc_id, row.ordinal))[:most]

        return self._current(scope, selection, limit, find)

    @in_thread
    def holders(self, scope: Scope, phrases: Sequence[str], limit: int) -> dict[str, Holders]:
        everywhere = self._targets(scope, Selection(), set())

        def count(query: Query) -> int:
            return sum(index.count(both(query, visible)) for index, visible in everywhere)

        def first(query: Query, wanted: int) -> tuple[Chunk, ...]:
            def find(targets: _Targets, most: int) -> list[Row]:
                return list(islice(_in_order(targets, query, most + 1), most))

            return tuple(self._current(scope, Selection(), wanted, find))

        found = {}
        for phrase in phrases:
            mention = phrase_query(phrase)
            chunks = first(mention, limit + 1)
            titled = first(title_query(phrase), limit) if chunks else ()
            if len(chunks) <= limit:
                found[phrase] = Holders(len(chunks), chunks, titled)
            else:  # too many to check, so this count includes versions that await removal
                found[phrase] = Holders(count(mention), (), titled)
        return found

    @in_thread
    def grep(self, scope: Scope, pattern: str, limit: int, budget_s: float) -> Matches:
        expression, narrowing = compile_pattern(pattern), literals_query(required_literals(pattern))
        deadline = time.monotonic() + budget_s
        out_of_time = False

        def find(targets: _Targets, most: int) -> list[Row]:
            nonlocal out_of_time
            rows: list[Row] = []
            for row in _in_order(targets, narrowing, 2 * most + 64):
                out_of_time = time.monotonic() > deadline
                if expression.search(row.text):
                    rows.append(row)
                if out_of_time or len(rows) == most:
                    break
            return rows

        chunks = self._current(scope, Selection(), limit + 1, find)
        return Matches(tuple(chunks[:limit]), more=len(chunks) > limit, out_of_time=out_of_time)

    @in_thread
    def chunks(self, scope: Scope, chunk_ids: Sequence[str]) -> list[Chunk]:
        targets = self._targets(scope, Selection(only=frozenset(chunk_ids)), set())
        rows = [row for index, visible in targets for row in index.best(visible, len(chunk_ids) + 1)]
        found = {chunk.id: chunk for chunk in self._checked(scope, rows)[0]}
        return [found[chunk_id] for chunk_id in chunk_ids if chunk_id in found]

    @in_thread
    def heads(self, scope: Scope, doc_ids: Sequence[str]) -> list[Head]:
        found = (self._ledger.heads(generation.id, doc_ids, with_text=True) for generation in scope.generations)
        return [head for heads in found for head in heads if scope.allows(head)]

    @in_thread
    def list_heads(self, scope: Scope, after: str | None, limit: int) -> list[Head]:
        return list(islice(self._scan(scope, after or ""), limit))

    @in_thread
    def count_documents(self, scope: Scope) -> int:
        if scope.filter is not None:
            return sum(1 for _ in self._scan(scope, ""))
        groups = (group for generation in scope.generations for group in self._ledger.counts_by_acl(generation.id))
        return sum(count for acl, count in groups if scope.may_read(acl))

    @in_thread
    def put_chunks(self, generation: Generation, chunks: Sequence[Chunk]) -> None:
        if (index := self._index(generation.id)) is None:
            raise dropped(generation)
        try:
            index.put(chunks)
        except StorageError:
            if not self._ledger.has(generation.id):  # its folder went while this write waited
                raise dropped(generation) from None
            raise

    @in_thread
    def swap_heads(self, generation: Generation, swaps: Sequence[Swap]) -> list[bool]:
        return self._ledger.swap_heads(generation, swaps)

    @in_thread
    def remove_versions(self, generation: Generation, versions: Sequence[str]) -> None:
        if index := self._index(generation.id):
            index.remove_versions(versions)

    @in_thread
    def record_intent(self, intent: Intent) -> None:
        self._ledger.record_intent(intent)

    @in_thread
    def clear_intent(self, intent_id: str) -> None:
        self._ledger.clear_intent(intent_id)

    @in_thread
    def intents(self, before: float) -> list[Intent]:
        return self._ledger.intents(before)

    def _current(
        self, scope: Scope, selection: Selection, limit: int, find: Callable[[_Targets, int], list[Row]]
    ) -> list[Chunk]:
        """Asks again, for more and without the versions that proved dead, so they do not use up the top k."""
        dead: dict[str, Row] = {}
        for attempt in range(_ATTEMPTS):
            rows = find(self._targets(scope, selection, set(dead)), limit * _WIDENING**attempt)
            chunks, stale = self._checked(scope, rows)
            # A version can look dead only because its head had not been swapped in yet.
            risen = {chunk.version for chunk in self._checked(scope, list(dead.values()))[0]}
            if not stale and not risen:
                break
            dead = {row.version: row for row in [*dead.values(), *stale] if row.version not in risen}
        return chunks[:limit]

    def _checked(self, scope: Scope, rows: list[Row]) -> tuple[list[Chunk], list[Row]]:
        """The rows whose head vouches for them, as chunks, and the others."""
        heads = {
            head.version: head
            for generation_id in {row.generation for row in rows}
            for head in self._ledger.heads(generation_id, {row.doc_id for row in rows}, with_text=False)
            if scope.allows(head)
        }
        chunks = [heads[row.version].chunk(row.ordinal, row.text) for row in rows if row.version in heads]
        return chunks, [row for row in rows if row.version not in heads]

    def _targets(self, scope: Scope, selection: Selection, dead_versions: set[str]) -> _Targets:
        indexes = (self._index(generation.id) for generation in scope.generations)
        return [(index, index.visible(scope, selection, dead_versions)) for index in indexes if index]

    def _scan(self, scope: Scope, after: str) -> Iterator[Head]:
        scans = (self._ledger.scan(generation.id, after) for generation in scope.generations)
        return filter(scope.allows, heapq.merge(*scans, key=lambda head: head.doc_id))

    def _index(self, generation_id: str) -> ChunkIndex | None:
        with self._lock:
            if generation_id not in self._indexes and self._ledger.has(generation_id):
                self._indexes[generation_id] = ChunkIndex(generation_id, self._folder / generation_id)
            return self._indexes.get(generation_id)


def _in_order(targets: _Targets, query: Query, first_page: int) -> Iterator[Row]:
    scans = (index.in_order(both(query, visible), first_page) for index, visible in targets)
    return heapq.merge(*scans, key=lambda row: (row.doc_id, row.ordinal))
