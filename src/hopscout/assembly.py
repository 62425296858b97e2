"""Builds the parts from settings. Serve puts each in a deployment; a script keeps them in one process."""

import threading
from pathlib import Path
from typing import ClassVar

from hopscout.agent.orchestrator import Orchestrator
from hopscout.answering import ChatAnswerer
from hopscout.ingest.writer import Writer
from hopscout.models.embedder import LocalEmbedders
from hopscout.models.reranker import LocalReranker
from hopscout.policies.factory import close_policy, create_policy
from hopscout.policies.scout.policy import ScoutPolicy
from hopscout.scope import Caller
from hopscout.service import Service
from hopscout.settings import Settings
from hopscout.stores.dense import DenseSearch
from hopscout.stores.folder import DataFolder
from hopscout.stores.text.embedded import EmbeddedTextStore
from hopscout.stores.vectors.edge import EdgeVectorStore
from hopscout.tools.retriever import Backends


def open_text_store(data_dir: Path) -> EmbeddedTextStore:
    return EmbeddedTextStore(data_dir / "text")


def open_vector_store(data_dir: Path) -> EdgeVectorStore:
    return EdgeVectorStore(data_dir / "vectors")


def create_answerer(settings: Settings) -> ChatAnswerer | None:
    return ChatAnswerer(settings.answer) if settings.answer.url else None


def local_caller(settings: Settings) -> Caller:
    return Caller(principals=frozenset(settings.auth.principals))


class SharedStores:
    """A data folder's stores, opened once however many agents in this process use them."""

    _open: ClassVar[dict[Path, "SharedStores"]] = {}
    _lock: ClassVar[threading.Lock] = threading.Lock()

    def __init__(self, data_dir: Path) -> None:
        self.folder = DataFolder(data_dir)
        try:
            self.text = open_text_store(data_dir)
            self.vectors = open_vector_store(data_dir)
        except BaseException:
            self.folder.release()
            raise
        self._users = 0

    @classmethod
    def acquire(cls, data_dir: Path) -> "SharedStores":
        data_dir = data_dir.resolve()
        with cls._lock:
            stores = cls._open[data_dir] = cls._open.get(data_dir) or cls(data_dir)
            stores._users += 1
            return stores

    def release(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                del self._open[self.folder.path]
                self.vectors.close()
                self.text.close()
                self.folder.release()


class InProcess:
    """The whole system as plain objects."""

    def __init__(self, settings: Settings) -> None:
        self._policy, self._answerer = create_policy(settings), create_answerer(settings)
        self._stores = stores = SharedStores.acquire(settings.data_dir)
        embedders = LocalEmbedders(settings.embedder, settings.cache_dir)
        reranker = LocalReranker(settings.reranker, settings.cache_dir)
        backends = Backends(stores.text, DenseSearch(stores.vectors, embedders), reranker)
        self._writer = Writer(stores.text, stores.vectors, embedders, settings.chunking)
        orchestrator = Orchestrator(backends, self._policy, ScoutPolicy(), settings, self._answerer)
        self.service = Service(settings, stores.text, orchestrator, self._writer, local_caller(settings))

    async def recover(self) -> None:
        await self._writer.committer.sweep(dead_before=self._stores.folder.owned_since)

    async def close(self) -> None:
        await self._writer.committer.drain()
        await close_policy(self._policy)
        if self._answerer:
            await self._answerer.aclose()
        self._stores.release()
