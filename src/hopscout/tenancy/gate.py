"""Turns a credential into a visit. Every face comes in through here."""

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from hopscout.errors import Unauthenticated
from hopscout.scope import Caller
from hopscout.settings import Settings
from hopscout.tenancy.audit import AuditLog
from hopscout.tenancy.counters import Counters
from hopscout.tenancy.fairness import FairQueue
from hopscout.tenancy.file import TenantsFile
from hopscout.tenancy.identity import EndUser, Identity, Role
from hopscout.tenancy.keys import KEY_PREFIX, identify_key
from hopscout.tenancy.record import Observer
from hopscout.tenancy.tenants import Tenants, Terms
from hopscout.tenancy.visit import Commons, Visit

if TYPE_CHECKING:
    from hopscout.tenancy.tokens import TokenChecker

_OVERTIME_S = 15  # the last check of a search's sources, and the way back
_NO_TENANTS = Tenants(tenants={})


class Gate:
    def __init__(self, settings: Settings, observer: Observer | None = None, queues: bool = True) -> None:
        auth, writer, observer = settings.auth, settings.deployments.writer, observer or Observer()
        self._file = TenantsFile(auth.tenants_file) if auth.tenants_file else None
        self._operator = Identity(Caller(principals=frozenset(auth.principals)), Role.ADMIN, "none")
        writes = writer.max_ongoing_requests * writer.autoscaling.max_replicas, writer.max_queued_requests
        self._commons = Commons(
            Counters(auth.redis),
            AuditLog(settings),
            observer,
            FairQueue("orchestrator", *search_capacity(settings), observer) if queues else None,
            FairQueue("writer", *writes, observer) if queues else None,
            _OVERTIME_S + (settings.answer.timeout_s + _OVERTIME_S if settings.answer.url else 0),
        )

    async def admit(self, credential: str | None, user: EndUser | None = None) -> Visit:
        """Call it once for each request: it counts one against the tenant's rate."""
        tenants = await self._tenants()
        identity = await self._identify(credential, tenants) if self._file else self._operator
        if user is not None:
            identity = identity.acting_for(user)
        visit = Visit(identity, tenants.terms_of(identity.caller.tenant), self._commons)
        await visit.enter()
        return visit

    async def admit_local(self, credential: str | None) -> Visit:
        """For a process that has opened the stores itself. It needs no credential, but keeps to one if given."""
        if credential and self._file:
            return await self.admit(credential)
        trusted = replace(self._operator, acts_for_users=True)
        return Visit(trusted, (await self._tenants()).terms_of(trusted.caller.tenant), self._commons)

    async def troubles(self) -> dict[str, bool]:
        """What an operator must hear of, though requests go on."""
        await self._tenants()
        return {
            "limiting_alone": self._commons.counters.alone,
            "tenants_file_broken": bool(self._file and self._file.broken),
        }

    async def aclose(self) -> None:
        await self._commons.counters.aclose()

    @cached_property
    def _tokens(self) -> "TokenChecker":
        from hopscout.tenancy.tokens import TokenChecker  # slow to import, and few commands see a token

        return TokenChecker()

    async def _tenants(self) -> Tenants:
        self._commons.counters.start()
        return await self._file.current() if self._file else _NO_TENANTS

    async def _identify(self, credential: str | None, tenants: Tenants) -> Identity:
        if not credential:
            raise Unauthenticated(
                "This service needs an API key or a token: send it as `Authorization: Bearer`, "
                "or set HOPSCOUT_API_KEY for the command. `hopscout keys create` makes a key"
            )
        if credential.startswith(KEY_PREFIX):
            return identify_key(credential, tenants)
        return await self._tokens.identify(credential, tenants)


def unchecked_visit() -> Visit:
    """With every right and no limit, and recorded in memory alone."""
    settings = Settings()
    commons = Commons(Counters(settings.auth.redis), AuditLog(settings), Observer(), None, None, _OVERTIME_S)
    return Visit(Identity(Caller(), Role.ADMIN, "none", acts_for_users=True), Terms(), commons)


def search_capacity(settings: Settings) -> tuple[int, int]:
    """How many searches a gateway lets run, and how many wait. The most gateways fill the most orchestrators."""
    chosen, stage = settings.auth.admission, settings.deployments.orchestrator
    replicas_each = max(1, stage.autoscaling.max_replicas / settings.deployments.gateway.autoscaling.max_replicas)
    running = chosen.searches or math.ceil(stage.max_ongoing_requests * replicas_each)
    return running, stage.max_queued_requests if chosen.waiting is None else chosen.waiting
