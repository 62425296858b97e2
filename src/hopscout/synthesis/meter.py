"""Counts a run's tokens, and lets no request start that could take them over the budget."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager


class BudgetSpent(Exception):
    pass


class Meter:
    def __init__(self, budget: int | None, spent: int, on_spend: Callable[[int], None]) -> None:
        self._budget = budget
        self._spent = spent
        self._on_spend = on_spend
        self._reserved = 0
        self._released = asyncio.Event()

    @asynccontextmanager
    async def reserving(self, most: int) -> AsyncIterator[None]:
        """Requests under way usually take less than they reserved, so it is worth waiting for them."""
        while self._budget is not None and self._spent + self._reserved + most > self._budget:
            if not self._reserved:
                raise BudgetSpent
            self._released.clear()
            await self._released.wait()
        self._reserved += most
        try:
            yield
        finally:
            self._reserved -= most
            self._released.set()

    def spend(self, tokens: int) -> None:
        self._spent += tokens
        self._on_spend(tokens)
