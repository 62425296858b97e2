"""Sends the searches of one turn to a stage in one call, so that they also reach its store in one request."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from hopscout import telemetry
from hopscout.errors import HopscoutError

_GROUPED = frozenset({"search", "holders"})


@dataclass(frozen=True)
class Several:
    """Stands in for a call's arguments: run the method once for each of `calls`."""

    calls: list[tuple[Any, ...]]

    async def run(self, method: Callable[..., Awaitable[Any]]) -> list[Any]:
        """One that fails does so alone."""

        async def outcome(arguments: tuple[Any, ...]) -> Any:
            try:
                return await method(*arguments)
            except HopscoutError as error:
                return error

        return await asyncio.gather(*map(outcome, self.calls))


@dataclass
class _Group:
    several: Several
    sending: asyncio.Task[list[Any]]
    waiting: int = 0


class Grouping:
    """Wraps a stage's proxy. Calls join a group if one request makes them in one turn of the event loop."""

    def __init__(self, stage: Any) -> None:
        self._stage = stage
        self._open: dict[Hashable, _Group] = {}

    def __getattr__(self, method: str) -> Any:
        return partial(self._join, method) if method in _GROUPED else getattr(self._stage, method)

    async def _join(self, method: str, *arguments: Any) -> Any:
        key = method, telemetry.request_id.get(), telemetry.deadline.get()
        if key not in self._open:
            several = Several([])
            self._open[key] = _Group(several, asyncio.create_task(self._send(key, method, several)))
        group = self._open[key]
        place = len(group.several.calls)
        group.several.calls.append(arguments)
        group.waiting += 1
        try:
            outcome = (await asyncio.shield(group.sending))[place]
        finally:
            group.waiting -= 1
            if not group.waiting:
                group.sending.cancel()
                if self._open.get(key) is group:  # cancelled before it left
                    del self._open[key]
        if isinstance(outcome, HopscoutError):
            raise outcome
        return outcome

    async def _send(self, key: Hashable, method: str, several: Several) -> list[Any]:
        del self._open[key]
        outcomes: list[Any] = await getattr(self._stage, method)(several)
        return outcomes
