"""Batches calls that arrive together, and splits large writes into requests of a bounded size."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from hopscout.errors import HopscoutError, Unavailable

Item = TypeVar("Item")
Reply = TypeVar("Reply")

_MOST_A_BATCH = 64


class Batcher(Generic[Item, Reply]):
    """Collects items that are submitted at about the same time, and sends those with the same key in one call.

    A batch leaves once nothing has joined it for `quiet_rounds` of the event loop, so an idle loop never sleeps on it.
    With none, it has the items of the tasks that were ready to run. It is cancelled when all its callers have left.
    """

    def __init__(self, send: Callable[[list[Item]], Awaitable[Sequence[Reply]]], quiet_rounds: int = 0) -> None:
        self._send = send
        self._quiet_rounds = quiet_rounds
        self._waiting: dict[Hashable, list[tuple[Item, asyncio.Future[Reply]]]] = {}
        self._under_way: set[asyncio.Task[None]] = set()

    async def submit(self, item: Item, key: Hashable = None) -> Reply:
        """Returns the item's reply. Give each tenant its own key, since a batch waits for its slowest item."""
        reply: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        if key not in self._waiting:
            self._spawn(self._collect(key))
        self._waiting.setdefault(key, []).append((item, reply))
        return await reply

    async def _collect(self, key: Hashable) -> None:
        waiting, seen = self._waiting[key], 0
        while seen < len(waiting):
            seen = len(waiting)
            for _ in range(self._quiet_rounds):
                await asyncio.sleep(0)
        del self._waiting[key]
        for batch in slices([pair for pair in waiting if not pair[1].done()], _MOST_A_BATCH):
            self._start(batch)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)
        return task

    def _start(self, batch: Sequence[tuple[Item, asyncio.Future[Reply]]]) -> None:
        task = self._spawn(self._deliver(batch))

        def cancel_if_deserted(_: object) -> None:
            if all(reply.cancelled() for _, reply in batch):
                task.cancel()

        for _, reply in batch:
            reply.add_done_callback(cancel_if_deserted)

    async def _deliver(self, batch: Sequence[tuple[Item, asyncio.Future[Reply]]]) -> None:
        try:
            for (_, reply), result in zip(batch, await self._send([item for item, _ in batch]), strict=True):
                if not reply.done():
                    reply.set_result(result)
        except Exception as error:
            # A server may refuse a whole batch for one item, which must then fail alone.
            refused = len(batch) > 1 and isinstance(error, HopscoutError) and not isinstance(error, Unavailable)
            for item, reply in (pair for pair in batch if not pair[1].done()):
                if refused:
                    self._start([(item, reply)])
                else:
                    reply.set_exception(error)


def slices(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def by_weight(items: Iterable[Item], weigh: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Yields batches whose total weight is at most `most`. A heavier item gets a batch of its own."""
    run: list[Item] = []
    total = 0
    for item in items:
        weight = weigh(item)
        if run and total + weight > most:
            yield run
            run, total = [], 0
        run.append(item)
        total += weight
    if run:
        yield run
