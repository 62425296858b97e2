"""Keeps the reranker's scores on disk: each round asks for most of the last round's pairs again."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path


class RememberingReranker:
    def __init__(self, reranker, path: Path) -> None:
        self._reranker = reranker
        self._scores = sqlite3.connect(path, timeout=600)
        self._scores.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS scores (pair BLOB PRIMARY KEY, score REAL)"
        )

    async def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        keys = [hashlib.blake2b(repr(pair).encode(), digest_size=16).digest() for pair in pairs]
        known = dict(self._scores.execute(f"SELECT * FROM scores WHERE pair IN ({','.join('?' * len(keys))})", keys))
        if new := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}:
            scored = dict(zip(new, await self._reranker.score(list(new.values())), strict=True))
            with self._scores:
                self._scores.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", scored.items())
            known |= scored
        return [known[key] for key in keys]
