"""The efforts: a single pass, one rollout, or four. Also what becomes of a rollout whose policy fails."""

import asyncio
import logging
import statistics
import time
from dataclasses import dataclass, field, replace

from hopscout import telemetry
from hopscout.agent.checkup import policy_advice
from hopscout.agent.loop import Bounds, Rollout
from hopscout.agent.ranking import Ranked, rank_after_fallback, rank_rollout, rank_single_pass, rank_together
from hopscout.calls import SearchCorpus
from hopscout.errors import PolicyTooSlow, PolicyUnparseable
from hopscout.protocols import Policy
from hopscout.records import Selection
from hopscout.requests import SearchRequest
from hopscout.results import Degradation, Effort, StopReason, TrajectoryTurn
from hopscout.rollout import Budget, Hit, Task
from hopscout.settings import Settings
from hopscout.tools.concurrency import together
from hopscout.tools.retriever import Retriever
from hopscout.tools.search import search_corpus

logger = logging.getLogger(__name__)

NO_POLICY = "none"
THOROUGH_ROLLOUTS = 4
PLAIN_EVIDENCE = 5
_FALLBACK_RESERVE_S = 5  # of the deadline, or a third of a short one


@dataclass(frozen=True)
class Findings:
    policy: str
    ranked: list[Ranked]
    stop_reason: StopReason = StopReason.FINISHED
    trajectory: list[TrajectoryTurn] = field(default_factory=list)


@dataclass(frozen=True)
class Efforts:
    policy: Policy
    fallback: Policy
    settings: Settings

    async def spend(self, request: SearchRequest, retriever: Retriever) -> Findings:
        set_on_arrival = telemetry.deadline.get()
        timeout_s = (
            set_on_arrival - time.time() if set_on_arrival else request.timeout_s or self.settings.search.timeout_s
        )
        deadline = asyncio.get_running_loop().time() + timeout_s
        if request.effort is Effort.FAST:
            return await _single_pass(request.query, retriever, deadline)
        if request.effort is Effort.PLAIN:
            return await _plain_pass(request.query, retriever, deadline)

        bounds = Bounds(self.settings.limits, request.max_steps or self.settings.limits.turns, deadline)
        if self.policy.name != self.fallback.name:
            reserve = min(_FALLBACK_RESERVE_S, timeout_s / 3)
            bounds = replace(bounds, policy_deadline=deadline - reserve)
        budget = Budget(request.context_window or self.settings.search.context_window)
        seed = self.settings.policy.seed if request.seed is None else request.seed
        tasks = [
            Task(
                request.query, retriever.scope.caller.tenant, budget, None if seed is None else seed + variant, variant
            )
            for variant in range(THOROUGH_ROLLOUTS if request.effort is Effort.THOROUGH else 1)
        ]
        found = await together(self._roll_out(task, retriever, bounds) for task in tasks)
        return Findings(
            statistics.mode(findings.policy for findings in found),
            rank_together([findings.ranked for findings in found]),
            statistics.mode(findings.stop_reason for findings in found),
            [turn for findings in found for turn in findings.trajectory],
        )

    async def _roll_out(self, task: Task, retriever: Retriever, bounds: Bounds) -> Findings:
        rollout = Rollout(self.policy, task, retriever, bounds)
        kept = await _findings(self.policy, rollout, retriever)
        if (failure := rollout.failure) is None:
            return kept

        choice, has_evidence = self.settings.policy.on_failure, any(entry.evidence for entry in kept.ranked)
        # With nothing kept, returning it would dress the failure as an empty result.
        if choice == "error" or (choice == "evidence" and not has_evidence):
            raise failure
        causes = {PolicyUnparseable: Degradation.POLICY_UNPARSEABLE, PolicyTooSlow: Degradation.POLICY_TOO_SLOW}
        cause = causes.get(type(failure), Degradation.POLICY_UNAVAILABLE)
        if cause not in retriever.monitor.degraded:
            logger.warning(
                "The %s policy failed: %s. %s", self.policy.name, str(failure).rstrip("."), policy_advice(self.settings)
            )
        retriever.monitor.degrade(cause)
        turns_taken = len(kept.trajectory)
        # A model that searched well and only botched its last reply has kept better evidence than scout finds.
        if has_evidence and (
            choice == "evidence" or isinstance(failure, PolicyUnparseable) or turns_taken >= bounds.last_turn
        ):
            return kept

        retriever.monitor.degrade(Degradation.POLICY_FALLBACK)
        rest = replace(bounds, first_turn=turns_taken + 1, policy_deadline=None)
        found = await _findings(self.fallback, Rollout(self.fallback, task, retriever, rest), retriever)
        ranked = rank_after_fallback(found.ranked, kept.ranked)
        return replace(found, ranked=ranked, trajectory=kept.trajectory + found.trajectory)


async def _findings(policy: Policy, rollout: Rollout, retriever: Retriever) -> Findings:
    finish = await rollout.run()
    if rollout.stop_reason not in (StopReason.FINISHED, StopReason.POLICY_FAILED):
        retriever.monitor.degrade(Degradation(rollout.stop_reason.value))
    return Findings(policy.name, rank_rollout(finish, rollout.context), rollout.stop_reason, rollout.trajectory)


async def _single_pass(query: str, retriever: Retriever, deadline: float) -> Findings:
    retriever.monitor.queries += 1
    try:
        async with asyncio.timeout_at(deadline):
            call = SearchCorpus(query=query, follow=True, rerank_depth=retriever.settings.fast_depth)
            offer = await search_corpus(call, query, None, retriever, frozenset())
    except TimeoutError:
        retriever.monitor.degrade(Degradation.DEADLINE)
        return Findings(NO_POLICY, [], StopReason.DEADLINE)
    return Findings(NO_POLICY, rank_single_pass(offer.hits))


async def _plain_pass(query: str, retriever: Retriever, deadline: float) -> Findings:
    retriever.monitor.queries += 1
    try:
        async with asyncio.timeout_at(deadline):
            hits = await retriever.rerank(query, list(map(Hit, await retriever.hybrid(query, Selection()))))
    except TimeoutError:
        retriever.monitor.degrade(Degradation.DEADLINE)
        return Findings(NO_POLICY, [], StopReason.DEADLINE)
    why = "Found by keyword or meaning."
    return Findings(NO_POLICY, [Ranked(h.chunk, h.relevance, at < PLAIN_EVIDENCE, why) for at, h in enumerate(hits)])
