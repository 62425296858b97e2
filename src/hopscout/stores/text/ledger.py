"""The embedded catalog, heads and write intents, in SQLite: they need compare-and-set, not search."""

import json
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any, TypeVar

from hopscout.core.listing import NameQuery
from hopscout.core.records import Acl, Chunk, Generation, Head, Intent, Lineage, Swap
from hopscout.errors import StorageError
from hopscout.stores.text.catalog import (
    dropped,
    dump_generation,
    dump_intent,
    load_generation,
    load_intent,
    same_entry,
)
from hopscout.stores.text.ledger_schema import LONGEST_WAIT_S, open_ledger
from hopscout.stores.text.tantivy_reads import IndexedChunk
from hopscout.stores.threads import stop_if_cancelled

Result = TypeVar("Result")

LEDGER_FILE = "ledger.sqlite"

_HEAD_COLUMNS = (
    "generation, doc_id, version, source_version, origin, fingerprint, parent, title, metadata, acl, spans, locations"
)
_HEADS = "heads LEFT JOIN extras USING (generation, doc_id, version)"
# SQLite picks the chunks' places out of the layout. Reading all of a long document's would be most of a search.
_CHUNKS = """
SELECT doc_id, version, title, metadata, acl, (
    SELECT json_group_object(
        CAST(value AS TEXT),
        json_array(json_extract(spans, '$[' || value || ']'), json_extract(locations, '$[' || value || ']')))
    FROM json_each(wanted.value))
FROM json_each(?) AS wanted CROSS JOIN heads LEFT JOIN extras USING (generation, doc_id, version)
WHERE generation = ? AND doc_id = wanted.key
"""
_ROWS_A_DELETION = 500  # reads wait for each
_NAMES_A_READ = 2000
_POLL_S = 0.01


class Ledger:
    def __init__(self, path: Path, must_exist: bool) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database = open_ledger(path, must_exist)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def generations(self, tenant: str, names: Sequence[str] | None) -> list[Generation]:
        rows = self.run(
            "SELECT entry FROM catalog WHERE tenant = ? "
            "AND (? OR name IN (SELECT value FROM json_each(?))) ORDER BY name",
            tenant,
            names is None,
            json.dumps(names),
        )
        return [load_generation(entry) for (entry,) in rows]

    def all_generations(self) -> list[Generation]:
        return [load_generation(entry) for (entry,) in self.run("SELECT entry FROM catalog ORDER BY tenant, name")]

    def has(self, generation: Generation) -> bool:
        return self.transact(lambda database: _has(database, generation))

    def create_generation(self, generation: Generation) -> Generation:
        row = generation.tenant, generation.name, generation.id, dump_generation(generation)
        self.run("INSERT OR IGNORE INTO catalog VALUES (?, ?, ?, ?)", *row)
        return self.generations(generation.tenant, [generation.name])[0]

    def amend_generation(self, expected: Generation, entry: Generation) -> bool:
        def amend(database: sqlite3.Connection) -> bool:
            database.execute("BEGIN IMMEDIATE")
            if not ((stored := _entry(database, expected)) and same_entry(stored, expected)):
                return False
            change = entry.id, dump_generation(entry), expected.id
            database.execute("UPDATE catalog SET generation = ?, entry = ? WHERE generation = ?", change)
            return True

        return self.transact(amend)

    def drop_generation(self, generation_id: str) -> None:
        self.run("DELETE FROM catalog WHERE generation = ?", generation_id)
        for table in ("heads", "extras"):
            some = f"SELECT rowid FROM {table} WHERE generation = ? LIMIT {_ROWS_A_DELETION}"
            while self.run(some, generation_id):
                self.run(f"DELETE FROM {table} WHERE rowid IN ({some})", generation_id)
        self.run("DELETE FROM totals WHERE generation = ?", generation_id)

    def heads(self, generation_id: str, doc_ids: Iterable[str], with_text: bool) -> list[Head]:
        rows = self.run(
            f"SELECT {_HEAD_COLUMNS}{', text' if with_text else ''} FROM {_HEADS} "
            "WHERE generation = ? AND doc_id IN (SELECT value FROM json_each(?))",
            generation_id,
            json.dumps(list(doc_ids)),
        )
        return [_head(*row) for row in rows]

    def chunks(self, generation_id: str, rows: Sequence[IndexedChunk]) -> Iterator[list[Chunk]]:
        """Yields, a document at a time, the chunks of those rows whose version is the document's head."""
        wanted = defaultdict[str, list[IndexedChunk]](list)
        for row in rows:
            wanted[row.doc_id].append(row)
        ordinals = {doc_id: [row.ordinal for row in some] for doc_id, some in wanted.items()}
        for doc_id, version, title, metadata, acl, layout in self.run(_CHUNKS, json.dumps(ordinals), generation_id):
            shared, places, chunks = (title, json.loads(metadata), _acl(acl)), json.loads(layout), []
            for row in wanted[doc_id]:
                if row.version == version:
                    (start, end, *section), location = places[str(row.ordinal)]
                    fields = row.ordinal, start, end, row.text, *shared, tuple(section), location or {}
                    chunks.append(Chunk(generation_id, doc_id, version, *fields))
            if chunks:
                yield chunks

    def scan(self, generation_id: str, after: str, without_chunks: bool = False) -> Iterator[Head]:
        """Yields heads in order of id. `without_chunks` keeps only the documents that have no chunk."""
        which = "generation = ? AND doc_id > ?" + (" AND spans = '[]'" if without_chunks else "")
        query = f"SELECT {_HEAD_COLUMNS} FROM {_HEADS} WHERE {which} ORDER BY doc_id LIMIT 500"
        while rows := self.run(query, generation_id, after):
            stop_if_cancelled()
            yield from (_head(*row) for row in rows)
            after = rows[-1][1]

    def named(self, generation_id: str, name: NameQuery, after: str) -> Iterator[str]:
        """Yields in order the ids of the documents that match a name. It reads an index, and no head."""
        page = (
            f"SELECT doc_id, title FROM heads WHERE generation = ? AND doc_id > ? ORDER BY doc_id LIMIT {_NAMES_A_READ}"
        )
        # As one value, since each row that is fetched takes the GIL again.
        while names := json.loads(
            self.run(f"SELECT json_group_object(doc_id, title) FROM ({page})", generation_id, after)[0][0]
        ):
            stop_if_cancelled()
            yield from sorted(doc_id for doc_id, title in names.items() if name.matches(doc_id, title))
            after = max(names)

    def children(self, generation_id: str, doc_ids: Sequence[str]) -> list[Head]:
        rows = self.run(
            "SELECT doc_id FROM extras INDEXED BY children "
            "WHERE generation = ? AND parent IN (SELECT value FROM json_each(?))",
            generation_id,
            json.dumps(list(doc_ids)),
        )
        heads = self.heads(generation_id, (doc_id for (doc_id,) in rows), with_text=False)
        return sorted(heads, key=lambda head: head.doc_id)

    def tombstones(self, generation_id: str, doc_ids: Sequence[str]) -> dict[str, int]:
        rows = self.run(
            "SELECT doc_id, source_version FROM extras "
            "WHERE generation = ? AND version IS NULL AND doc_id IN (SELECT value FROM json_each(?))",
            generation_id,
            json.dumps(list(doc_ids)),
        )
        return dict(rows)

    def list_tombstones(self, generation_id: str, after: str, limit: int) -> list[str]:
        query = "SELECT doc_id FROM extras WHERE generation = ? AND version IS NULL AND doc_id > ? ORDER BY doc_id"
        return [doc_id for (doc_id,) in self.run(f"{query} LIMIT ?", generation_id, after, limit)]

    def count(self, generation_id: str) -> int:
        return int(self.run("SELECT count(*) FROM heads WHERE generation = ?", generation_id)[0][0])

    def count_chunks(self, generation_id: str) -> int:
        return int(self.run("SELECT total(chunks) FROM totals WHERE generation = ?", generation_id)[0][0])

    def counts_by_acl(self, generation_id: str) -> list[tuple[Acl, int]]:
        rows = self.run("SELECT acl, count(*) FROM heads WHERE generation = ? GROUP BY acl", generation_id)
        return [(_acl(acl), count) for acl, count in rows]

    def swap_heads(self, generation: Generation, swaps: Sequence[Swap]) -> list[bool]:
        def swap_all(database: sqlite3.Connection) -> list[bool]:
            database.execute("BEGIN IMMEDIATE")
            if not _has(database, generation):
                raise dropped(generation)
            return [_swap(database, generation.id, swap) for swap in swaps]

        return self.transact(swap_all)

    def record_intent(self, intent: Intent) -> None:
        self.run("INSERT OR REPLACE INTO intents VALUES (?, ?, ?)", intent.id, intent.began, dump_intent(intent))

    def clear_intent(self, intent_id: str) -> None:
        self.run("DELETE FROM intents WHERE id = ?", intent_id)

    def intents(self) -> list[Intent]:
        rows = self.run("SELECT intent FROM intents ORDER BY began")
        return [load_intent(intent) for (intent,) in rows]

    def run(self, statement: str, *parameters: object) -> list[Any]:
        """Runs one statement in a transaction of its own, and returns its rows."""
        return self.transact(lambda database: database.execute(statement, parameters).fetchall())

    def transact(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Runs `work` in a transaction. While a backup holds writes, it tries again, and lets reads pass meanwhile."""
        give_up = time.monotonic() + LONGEST_WAIT_S
        while True:
            try:
                with self._lock, self._database:
                    return work(self._database)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                    raise StorageError(f"Cannot use {self._path}: {error}") from error
            time.sleep(_POLL_S)


def _entry(database: sqlite3.Connection, generation: Generation) -> Generation | None:
    key = generation.tenant, generation.name
    row = database.execute("SELECT entry FROM catalog WHERE tenant = ? AND name = ?", key).fetchone()
    return load_generation(row[0]) if row else None


def _has(database: sqlite3.Connection, generation: Generation) -> bool:
    return (entry := _entry(database, generation)) is not None and generation in entry.family


def _swap(database: sqlite3.Connection, generation_id: str, swap: Swap) -> bool:
    key = generation_id, swap.doc_id
    current = database.execute("SELECT version FROM heads WHERE generation = ? AND doc_id = ?", key).fetchone()
    lineage = database.execute(
        "SELECT source_version, origin, fingerprint, parent FROM extras "
        "WHERE generation = ? AND doc_id = ? AND version IS ?",
        (*key, swap.expected),
    ).fetchone()
    if (current[0] if current else None) != swap.expected or Lineage(*lineage or ()) != swap.was:
        return False
    if head := swap.head:
        fields = head.version, head.title, *map(json.dumps, (head.metadata, head.acl)), head.dump_layout(), head.text
        database.execute("INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*key, *fields))
    else:
        database.execute("DELETE FROM heads WHERE generation = ? AND doc_id = ?", key)
    left = head.lineage if head else Lineage(swap.tombstone)
    locations = json.dumps(head.locations) if head and head.locations else None
    if left == Lineage() and not locations:
        database.execute("DELETE FROM extras WHERE generation = ? AND doc_id = ?", key)
    else:
        row = *key, head and head.version, locations, *astuple(left)
        database.execute(
            "INSERT OR REPLACE INTO extras "
            "(generation, doc_id, version, locations, source_version, origin, fingerprint, parent) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            row,
        )
    return True


def _head(
    generation: str,
    doc_id: str,
    version: str,
    source_version: int | None,
    origin: str | None,
    fingerprint: str | None,
    parent: str | None,
    title: str,
    metadata: str,
    acl: str,
    layout: str,
    locations: str | None,
    text: str | None = None,
) -> Head:
    extras = tuple(json.loads(locations)) if locations else (), Lineage(source_version, origin, fingerprint, parent)
    spans, sections = Head.load_layout(layout)
    return Head(generation, doc_id, version, title, json.loads(metadata), _acl(acl), spans, text, sections, *extras)


def _acl(stored: str) -> Acl:
    principals = json.loads(stored)
    return None if principals is None else tuple(principals)
