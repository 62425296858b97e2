"""The embedded catalog, heads and write intents, in SQLite: they need compare-and-set, not search."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hopscout.errors import StorageError
from hopscout.records import Acl, Generation, Head, Intent, Swap
from hopscout.stores.text.catalog import dropped, dump_generation, dump_intent, load_generation, load_intent

_HEAD_COLUMNS = "generation, doc_id, version, title, metadata, acl, spans"
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS catalog (
    tenant TEXT, name TEXT, generation TEXT UNIQUE, entry TEXT, PRIMARY KEY (tenant, name));
CREATE TABLE IF NOT EXISTS heads (
    generation TEXT, doc_id TEXT, version TEXT, title TEXT, metadata TEXT, acl TEXT, spans TEXT, text TEXT,
    PRIMARY KEY (generation, doc_id));
CREATE TABLE IF NOT EXISTS intents (id TEXT PRIMARY KEY, began REAL, intent TEXT);
"""


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database = sqlite3.connect(path, check_same_thread=False)
        with self._transaction() as database:
            database.executescript(_SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def generations(self, tenant: str, names: Sequence[str] | None) -> list[Generation]:
        rows = self._run(
            "SELECT entry FROM catalog WHERE tenant = ? "
            "AND (? OR name IN (SELECT value FROM json_each(?))) ORDER BY name",
            tenant,
            names is None,
            json.dumps(names),
        )
        return [load_generation(entry) for (entry,) in rows]

    def has(self, generation_id: str) -> bool:
        return bool(self._run("SELECT 1 FROM catalog WHERE generation = ?", generation_id))

    def create_generation(self, generation: Generation) -> Generation:
        row = generation.tenant, generation.name, generation.id, dump_generation(generation)
        self._run("INSERT OR IGNORE INTO catalog VALUES (?, ?, ?, ?)", *row)
        return self.generations(generation.tenant, [generation.name])[0]

    def drop_generation(self, generation_id: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM catalog WHERE generation = ?", [generation_id])
            database.execute("DELETE FROM heads WHERE generation = ?", [generation_id])

    def heads(self, generation_id: str, doc_ids: Iterable[str], with_text: bool) -> list[Head]:
        rows = self._run(
            f"SELECT {_HEAD_COLUMNS}{', text' if with_text else ''} FROM heads "
            "WHERE generation = ? AND doc_id IN (SELECT value FROM json_each(?))",
            generation_id,
            json.dumps(list(doc_ids)),
        )
        return [_head(*row) for row in rows]

    def scan(self, generation_id: str, after: str) -> Iterator[Head]:
        query = f"SELECT {_HEAD_COLUMNS} FROM heads WHERE generation = ? AND doc_id > ? ORDER BY doc_id LIMIT 500"
        while rows := self._run(query, generation_id, after):
            yield from (_head(*row) for row in rows)
            after = rows[-1][1]

    def counts_by_acl(self, generation_id: str) -> list[tuple[Acl, int]]:
        rows = self._run("SELECT acl, count(*) FROM heads WHERE generation = ? GROUP BY acl", generation_id)
        return [(_acl(acl), count) for acl, count in rows]

    def swap_heads(self, generation: Generation, swaps: Sequence[Swap]) -> list[bool]:
        with self._transaction() as database:
            if not database.execute("SELECT 1 FROM catalog WHERE generation = ?", [generation.id]).fetchone():
                raise dropped(generation)
            return [_swap(database, generation.id, swap) for swap in swaps]

    def record_intent(self, intent: Intent) -> None:
        self._run("INSERT INTO intents VALUES (?, ?, ?)", intent.id, intent.began, dump_intent(intent))

    def clear_intent(self, intent_id: str) -> None:
        self._run("DELETE FROM intents WHERE id = ?", intent_id)

    def intents(self, before: float) -> list[Intent]:
        rows = self._run("SELECT intent FROM intents WHERE began < ? ORDER BY began", before)
        return [load_intent(intent) for (intent,) in rows]

    def _run(self, statement: str, *parameters: object) -> list[Any]:
        with self._transaction() as database:
            return database.execute(statement, parameters).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except sqlite3.DatabaseError as error:
            raise StorageError(f"Cannot use {self._path}: {error}") from error


def _swap(database: sqlite3.Connection, generation_id: str, swap: Swap) -> bool:
    key = generation_id, swap.doc_id
    current = database.execute("SELECT version FROM heads WHERE generation = ? AND doc_id = ?", key).fetchone()
    if (current[0] if current else None) != swap.expected:
        return False
    if head := swap.head:
        fields = head.version, head.title, *map(json.dumps, (head.metadata, head.acl)), head.dump_layout(), head.text
        database.execute("INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*key, *fields))
    else:
        database.execute("DELETE FROM heads WHERE generation = ? AND doc_id = ?", key)
    return True


def _head(
    generation: str,
    doc_id: str,
    version: str,
    title: str,
    metadata: str,
    acl: str,
    spans: str,
    text: str | None = None,
) -> Head:
    return Head(generation, doc_id, version, title, json.loads(metadata), _acl(acl), (), text).with_layout(spans)


def _acl(stored: str) -> Acl:
    principals = json.loads(stored)
    return None if principals is None else tuple(principals)
