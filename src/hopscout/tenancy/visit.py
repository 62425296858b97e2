"""One caller's stay: the checks before each operation, and the accounts after it."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from hopscout import telemetry
from hopscout.conversation import latest
from hopscout.errors import RateLimited, Unavailable
from hopscout.requests import SearchRequest
from hopscout.results import TenantUsage
from hopscout.tenancy import usage
from hopscout.tenancy.audit import AuditLog
from hopscout.tenancy.counters import Counters, despite_cancellation
from hopscout.tenancy.fairness import FairQueue
from hopscout.tenancy.identity import EndUser, Identity, Role
from hopscout.tenancy.queues import TimeLimit, Work
from hopscout.tenancy.quotas import Allowance
from hopscout.tenancy.record import Observer, Record
from hopscout.tenancy.tenants import Terms
from hopscout.text import shorten

_LONGEST_NAME = 128  # the arguments are recorded before they are checked
_LONGEST_QUERY = 16_000


@dataclass(frozen=True)
class Commons:
    """What the visits to one gateway share. A script has no queues and no time limits: it competes with nobody."""

    counters: Counters
    audit: AuditLog
    observer: Observer
    queues: Mapping[Work, FairQueue]
    time_limits: Mapping[Work, TimeLimit]
    overtime_s: float  # how long a search may run on after its deadline


class Visit:
    def __init__(self, identity: Identity, terms: Terms, commons: Commons, other_tenants: bool = False) -> None:
        self.identity = identity
        self.terms = terms
        self._tenant = identity.caller.tenant
        self._commons = commons
        self._other_tenants = other_tenants
        self.allowance = Allowance(self._tenant, terms.quotas, commons.counters)

    async def enter(self) -> None:
        """Counts one request. A refusal here is not audited, or a flood would fill the disk."""
        try:
            await self.allowance.spend_request()
        except RateLimited as error:
            record = Record(self.identity, "entry")
            record.fail(error)
            self._count(record)
            raise

    @asynccontextmanager
    async def operation(self, name: str, role: Role, arguments: Mapping[str, Any]) -> AsyncIterator[Record]:
        """The block passes what it gives the caller through the record's `note`."""
        collections = [arguments["collection"]] if "collection" in arguments else arguments.get("collections", ())
        request = arguments.get("request")
        query = getattr(request, "query", None) or getattr(request, "pattern", None)
        names = [shorten(str(each), _LONGEST_NAME) for each in collections]
        history = latest(getattr(request, "history", ()), _LONGEST_QUERY)
        record, began = (
            Record(self.identity, name, names, query and shorten(query, _LONGEST_QUERY), history),
            time.perf_counter(),
        )
        try:
            self.identity.require(role)
            if (principals := getattr(request, "principals", None)) is not None:
                record.identity = self.identity.acting_for(EndUser(principals))
            with telemetry.bound(telemetry.tenant, self._tenant):
                yield record
        except BaseException as error:
            record.fail(error)
            raise
        finally:
            record.seconds = time.perf_counter() - began
            await despite_cancellation(self._settle(record))

    @asynccontextmanager
    async def searching(self, request: SearchRequest) -> AsyncIterator[None]:
        """Enter it with the search's deadline set."""
        if request.uses_policy:
            await self.allowance.check_tokens()
        batch = request.priority == "batch"
        left_s = (telemetry.deadline.get() or 0) - time.time()
        async with (
            self.allowance.searching(batch, left_s + self._commons.overtime_s),
            self._queued(Work.SEARCH, batch, left_s),
        ):
            yield

    def slot(self, work: Work) -> AbstractAsyncContextManager[None]:
        """Waits for the tenant's turn. The block runs under the time limit of its kind, and the wait counts."""
        limit = self._commons.time_limits.get(work)
        return _within(limit, self._queued(work)) if limit else self._queued(work)

    async def usage(self, stored_documents: int | None) -> TenantUsage:
        since, counts = await self._commons.counters.totals(self._tenant)
        return usage.report(self._tenant, since, counts, stored_documents, self.terms.quotas)

    def _queued(
        self, work: Work, batch: bool = False, patience_s: float | None = None
    ) -> AbstractAsyncContextManager[None]:
        if (queue := self._commons.queues.get(work)) is None:
            return nullcontext()
        return queue.slot(self._tenant, self.terms.weight, batch, patience_s, capped=self._other_tenants)

    async def _settle(self, record: Record) -> None:
        if record.policy_tokens:
            await self.allowance.spend_tokens(record.policy_tokens)
        try:
            await self._commons.audit.write(record)
        except Exception as error:
            record.fail(error)
            raise
        finally:
            self._count(record)

    def _count(self, record: Record) -> None:
        self._commons.counters.tally(self._tenant, usage.counts_of(record))
        self._commons.observer.ended(record)


@asynccontextmanager
async def _within(limit: TimeLimit, slot: AbstractAsyncContextManager[None]) -> AsyncIterator[None]:
    timeout = asyncio.timeout(limit.seconds)
    try:
        with telemetry.bound(telemetry.deadline, time.time() + limit.seconds):
            async with timeout, slot:
                yield
    except TimeoutError:
        if not timeout.expired():
            raise
        raise Unavailable(limit.message) from None
