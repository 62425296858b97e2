"""One search from request to result: runs the effort asked for, and vouches for the sources."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import closing
from dataclasses import dataclass, field

from hopscout.agent.loop import Bounds, Rollout
from hopscout.agent.ranking import Ranked, rank_rollout, rank_single_pass
from hopscout.calls import SearchCorpus
from hopscout.errors import Unavailable
from hopscout.events import Emit, Event, ResultEvent, StartEvent
from hopscout.protocols import Policy
from hopscout.requests import SearchRequest
from hopscout.results import Degradation, Effort, SearchResult, Source, StopReason, TrajectoryTurn
from hopscout.rollout import Budget, Task
from hopscout.scope import Scope
from hopscout.settings import Settings
from hopscout.tools.monitor import Monitor
from hopscout.tools.retriever import Backends, Retriever
from hopscout.tools.search import search_corpus

NO_POLICY = "none"
_LAST_CHECK_S = 10  # the check of the sources runs even after the deadline, but not for ever


@dataclass
class _Findings:
    policy: str
    ranked: list[Ranked] = field(default_factory=list)
    stop_reason: StopReason = StopReason.FINISHED
    trajectory: list[TrajectoryTurn] = field(default_factory=list)
    turns: int = 0
    pruned_docs: int = 0


class Orchestrator:
    def __init__(self, backends: Backends, policy: Policy, fallback: Policy, settings: Settings) -> None:
        self._backends = backends
        self._policy = policy
        self._fallback = fallback
        self._settings = settings

    async def search(self, scope: Scope, request: SearchRequest) -> SearchResult:
        return await self._search(scope, request, lambda event: None)

    async def stream(self, scope: Scope, request: SearchRequest) -> AsyncGenerator[Event]:
        events: asyncio.Queue[Event | None] = asyncio.Queue()  # the turn limit bounds it
        search = asyncio.create_task(self._search(scope, request, events.put_nowait))
        search.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
            yield ResultEvent(**dict(search.result()))
        finally:
            search.cancel()

    async def _search(self, scope: Scope, request: SearchRequest, emit: Emit) -> SearchResult:
        settings, monitor = self._settings, Monitor(emit)
        deadline = asyncio.get_running_loop().time() + (request.timeout_s or settings.search.timeout_s)
        window = min(request.context_window or settings.search.context_window, settings.search.context_window)
        fast = request.effort is Effort.FAST
        emit(
            StartEvent(
                policy=NO_POLICY if fast else self._policy.name,
                effort=request.effort,
                collections=[generation.name for generation in scope.generations],
                context_window=window,
            )
        )
        with closing(Retriever(self._backends, scope, settings.search, monitor)) as retriever:
            if fast:
                findings = await _single_pass(request.query, retriever, deadline)
            else:
                task = Task(request.query, scope.caller.tenant, Budget(window), request.seed)
                bounds = Bounds(settings.limits, request.max_steps or settings.limits.turns, deadline, self._fallback)
                findings = await _roll_out(Rollout(0, self._policy, task, scope, retriever, bounds))
            chosen = await _still_current(findings.ranked, request.top_k, retriever)
        return SearchResult(
            sources=[
                Source.of(r.chunk, scope.collection_of(r.chunk.generation), r.score, r.evidence, r.justification)
                for r in chosen
            ],
            policy=findings.policy,
            stop_reason=findings.stop_reason,
            degraded=monitor.degraded,
            num_queries=monitor.queries,
            pruned_docs=findings.pruned_docs,
            turns=findings.turns,
            usage=monitor.usage,
            timings=monitor.timings(),
            trajectory=findings.trajectory if request.trajectory else None,
        )


async def _single_pass(query: str, retriever: Retriever, deadline: float) -> _Findings:
    retriever.monitor.queries += 1
    try:
        async with asyncio.timeout_at(deadline):
            offer = await search_corpus(SearchCorpus(query=query), retriever, frozenset())
    except TimeoutError:
        retriever.monitor.degrade(Degradation.DEADLINE)
        return _Findings(NO_POLICY, stop_reason=StopReason.DEADLINE)
    return _Findings(NO_POLICY, rank_single_pass(offer.hits))


async def _roll_out(rollout: Rollout) -> _Findings:
    await rollout.run()
    context = rollout.context
    pruned = (context.seen[id].hit.chunk for turn in rollout.trajectory for step in turn.steps for id in step.pruned)
    return _Findings(
        rollout.policy.name,
        rank_rollout(rollout.finish, context),
        rollout.stop_reason,
        rollout.trajectory,
        turns=len(rollout.trajectory),
        pruned_docs=len({(chunk.generation, chunk.doc_id) for chunk in pruned}),
    )


async def _still_current(ranked: list[Ranked], top_k: int | None, retriever: Retriever) -> list[Ranked]:
    """Drops what was replaced, deleted or revoked while the search ran."""
    wanted = [entry for entry in ranked if entry.evidence] if top_k is None else ranked[: 2 * top_k]
    try:
        async with asyncio.timeout(_LAST_CHECK_S):
            current = {chunk.id for chunk in await retriever.current([entry.chunk.id for entry in wanted])}
    except TimeoutError:
        raise Unavailable("The text store did not answer, so the sources could not be checked") from None
    if any(entry.chunk.id not in current for entry in wanted[:top_k]):
        retriever.monitor.degrade(Degradation.SOURCES_CHANGED)
    return [entry for entry in wanted if entry.chunk.id in current][:top_k]
