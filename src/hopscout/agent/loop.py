"""One rollout: observe, act, append, prune, until the policy finishes or a limit ends it."""

import asyncio
import logging
from dataclasses import dataclass

from hopscout.agent.context import Context
from hopscout.agent.dispatch import run_calls
from hopscout.agent.trajectory import record_turn
from hopscout.errors import LimitExceeded, Unavailable
from hopscout.events import ActionEvent, ObservationEvent
from hopscout.protocols import Policy
from hopscout.results import Degradation, StopReason, TrajectoryTurn
from hopscout.rollout import Action, Finish, Task
from hopscout.scope import Scope
from hopscout.settings import Limits
from hopscout.tools.retriever import Retriever

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bounds:
    limits: Limits
    turns: int
    deadline: float  # on the event loop's clock
    fallback: Policy  # takes over if the policy is down


class Rollout:
    def __init__(
        self, number: int, policy: Policy, task: Task, scope: Scope, retriever: Retriever, bounds: Bounds
    ) -> None:
        self.policy = policy
        self.trajectory: list[TrajectoryTurn] = []
        self.stop_reason = StopReason.FINISHED
        self.finish = Finish(())
        self._number = number
        self._scope = scope
        self._retriever = retriever
        self._monitor = retriever.monitor
        self._bounds = bounds
        self._session = policy.start(task)
        self.context = Context(task, self._session)
        if self.context.used >= task.budget.hard:
            raise LimitExceeded(
                f"The question and the instructions take {self.context.used:,} tokens, which leaves no room "
                f"for results in a context_window of {task.budget.window:,}"
            )

    async def run(self) -> None:
        deadline = asyncio.timeout_at(self._bounds.deadline)
        try:
            async with deadline:
                ending = await self._loop()
        except TimeoutError:
            if not deadline.expired():
                raise
            ending = StopReason.DEADLINE
        if isinstance(ending, Finish):
            self.finish = ending
        else:
            self.stop_reason = ending
            self._monitor.degrade(Degradation(ending.value))
            self.conclude()

    def conclude(self) -> None:
        self.finish = self._session.conclude(self.context.view(last_chance=True))

    async def _loop(self) -> Finish | StopReason:
        while True:
            number = len(self.trajectory) + 1
            out_of_turns = number > self._bounds.turns
            action = await self._decide(out_of_turns)
            if isinstance(action, Finish):
                return action
            if out_of_turns:
                return StopReason.TURN_LIMIT
            self._monitor.emit(
                ActionEvent(rollout=self._number, turn=number, reasoning=action.reasoning, calls=list(action.calls))
            )
            offers, pruned = await run_calls(action.calls, self.context, self._retriever, self._bounds.limits)
            if (turn := self.context.append(action, offers, pruned)) is None:
                return StopReason.CONTEXT_FULL
            record = record_turn(turn, self._number, number, self.context.used, self._scope)
            self.trajectory.append(record)
            self._monitor.emit(ObservationEvent(**dict(record)))

    async def _decide(self, last_chance: bool) -> Action:
        usage = self._monitor.usage
        usage.peak_context_tokens = max(usage.peak_context_tokens, self.context.used)
        with self._monitor.timing("policy"):
            try:
                action = await self._session.act(self.context.view(last_chance))
            except Unavailable as error:
                self._fall_back(error)
                action = await self._session.act(self.context.view(last_chance))
        usage.prompt_tokens += action.spent.prompt_tokens
        usage.completion_tokens += action.spent.completion_tokens
        return action

    def _fall_back(self, error: Unavailable) -> None:
        logger.warning("%s takes over from %s: %s", self._bounds.fallback.name, self.policy.name, error)
        self._monitor.degrade(Degradation.POLICY_FALLBACK)
        self.policy = self._bounds.fallback
        self._session = self.policy.start(self.context.task)
        self.context.hand_to(self._session)
