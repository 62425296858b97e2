import asyncio

import pytest

from hopscout.errors import StorageError, Unavailable
from hopscout.stores.batching import Batcher, by_weight


class Doubler:
    def __init__(self, error=StorageError) -> None:
        self.batches, self.error = [], error
        self.started, self.resume, self.cancelled = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.resume.set()
        self.submit = Batcher(self._send).submit

    async def _send(self, numbers):
        self.batches.append(numbers)
        self.started.set()
        try:
            await self.resume.wait()
        except asyncio.CancelledError:
            self.cancelled.set()
            raise
        if min(numbers) < 0:
            raise self.error("no")
        return [2 * number for number in numbers]


async def test_one_turn_travels_together_in_bounded_batches():
    doubler = Doubler()
    assert await asyncio.gather(*map(doubler.submit, range(70))) == list(range(0, 140, 2))
    assert list(map(len, doubler.batches)) == [64, 6]


async def test_a_refused_item_fails_alone():
    first, refusal, last = await asyncio.gather(*map(Doubler().submit, [1, -1, 2]), return_exceptions=True)
    assert (first, type(refusal), last) == (2, StorageError, 4)


async def test_a_server_in_trouble_is_not_asked_again_item_by_item():
    doubler = Doubler(Unavailable)
    results = await asyncio.gather(*map(doubler.submit, [1, -1]), return_exceptions=True)
    assert (list(map(type, results)), len(doubler.batches)) == ([Unavailable] * 2, 1)


@pytest.mark.parametrize("leaving", [20, 21])
async def test_a_batch_lasts_as_long_as_one_of_its_callers(leaving):
    doubler = Doubler()
    doubler.resume.clear()
    callers = [asyncio.create_task(doubler.submit(number)) for number in range(21)]
    await doubler.started.wait()
    for caller in callers[:leaving]:
        caller.cancel()
    if leaving == len(callers):
        await doubler.cancelled.wait()
    doubler.resume.set()
    assert await asyncio.gather(*callers[leaving:], doubler.submit(3)) == [40, 6][leaving - 20 :]


def test_runs_stay_under_their_weight():
    assert list(by_weight([9, 2, 3, 1, 5], int, 5)) == [[9], [2, 3], [1], [5]]


async def test_a_batch_waits_for_calls_from_nested_tasks_and_for_no_timer(monkeypatch):
    batches = []

    async def send(items):
        batches.append(sorted(items))
        return items

    async def nested(depth, item):
        return await asyncio.create_task(nested(depth - 1, item)) if depth else await batcher.submit(item)

    batcher = Batcher(send, quiet_rounds=4)
    with monkeypatch.context() as patch:
        patch.setattr(asyncio.get_running_loop(), "call_at", None)
        assert await asyncio.gather(*(nested(depth, depth) for depth in (0, 3, 6, 30))) == [0, 3, 6, 30]
    assert batches == [[0, 3, 6], [30]]
