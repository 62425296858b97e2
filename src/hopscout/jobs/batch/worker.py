"""What a Ray Data worker does with a block of questions."""

import asyncio
import json

import pyarrow as pa

from hopscout.errors import HopscoutError
from hopscout.jobs.batch.asking import Asker, Asking
from hopscout.jobs.batch.route import Route
from hopscout.jobs.batch.rows import Row, as_line, status_of
from hopscout.sdk import portal

_PAST_THE_DEADLINE_S = 300  # the check of the sources and the answer come after it


class Worker:
    """Takes `position` and `question`. Gives `position`, `status` and `line`, or the error that must `stop` the batch.

    Ray calls it from several threads, a block each. The searches share one event loop.
    """

    def __init__(self, route: Route, asking: Asking, concurrency: int) -> None:
        self._route, self._asking = route, asking
        self._slots = asyncio.Semaphore(concurrency)
        self._connecting = asyncio.Lock()
        self._asker: Asker | None = None

    def __call__(self, block: pa.Table) -> pa.Table:
        return pa.Table.from_pylist(portal.run(self._answer_all(block.to_pylist())))

    async def _answer_all(self, entries: list[Row]) -> list[Row]:
        return await asyncio.gather(*map(self._answer, entries))

    async def _answer(self, entry: Row) -> Row:
        question = json.loads(entry["question"])
        try:
            async with self._slots:
                row = question | await (await self._connected()).ask(question)
        except HopscoutError as error:  # as data, since Ray would wrap it in a traceback and drop the block's results
            return {"position": entry["position"], "status": "", "line": str(error), "stop": error.code}
        return {"position": entry["position"], "status": status_of(row), "line": as_line(row), "stop": ""}

    async def _connected(self) -> Asker:
        async with self._connecting:
            if self._asker is None:
                backend, _ = await self._route.connect(self._asking.options["timeout_s"] + _PAST_THE_DEADLINE_S)
                self._asker = Asker(backend, self._asking)
            return self._asker
