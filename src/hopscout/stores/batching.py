"""Fewer, fuller requests: calls that arrive together travel together, and large writes are cut to size."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from hopscout.errors import HopscoutError, Unavailable

Item = TypeVar("Item")
Reply = TypeVar("Reply")

_MOST_A_BATCH = 64


class Batcher(Generic[Item, Reply]):
    """Sends a tenant's items of one event-loop turn in one call. It never waits for company.

    Tenants share no call, since its reply waits for its slowest item.
    """

    def __init__(self, send: Callable[[list[Item]], Awaitable[Sequence[Reply]]]) -> None:
        self._send = send
        self._waiting: dict[str, list[tuple[Item, asyncio.Future[Reply]]]] = {}
        self._under_way: set[asyncio.Task[None]] = set()

    async def submit(self, item: Item, tenant: str = "") -> Reply:
        loop = asyncio.get_running_loop()
        reply: asyncio.Future[Reply] = loop.create_future()
        if not self._waiting:
            loop.call_soon(self._flush)
        self._waiting.setdefault(tenant, []).append((item, reply))
        return await reply

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for of_tenant in waiting.values():
            for batch in slices([pair for pair in of_tenant if not pair[1].done()], _MOST_A_BATCH):
                self._start(batch)

    def _start(self, batch: Sequence[tuple[Item, asyncio.Future[Reply]]]) -> None:
        task = asyncio.create_task(self._deliver(batch))
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)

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
    """Runs that weigh up to `most`. A heavier item goes alone."""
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
