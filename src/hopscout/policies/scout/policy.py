"""scout as a policy: its token count, and where its decisions are made."""

from hopscout.policies.scout.planner import conclude, decide
from hopscout.rollout import Action, Finish, Hit, Task, Turn, View
from hopscout.tools.offloading import compute

_FRAME_TOKENS = 16  # around each call and each hit


class Planner:
    """Stateless: each decision follows from the view alone, so any replica can make it."""

    async def decide(self, view: View) -> Action:
        shown = (hit.chunk for _, observation in view.steps() for hit in observation.hits)
        return await compute(lambda: decide(view), view.task.question, shown)


class ScoutPolicy:
    """On Serve, `planner` stands for the policy deployment."""

    name = "scout"

    def __init__(self, planner: Planner | None = None) -> None:
        self._planner = planner or Planner()

    def start(self, task: Task) -> "ScoutSession":
        return ScoutSession(task, self._planner)


class ScoutSession:
    def __init__(self, task: Task, planner: Planner) -> None:
        self._task = task
        self._planner = planner

    def opening_tokens(self) -> int:
        return _tokens(self._task.question)

    def turn_tokens(self, turn: Turn) -> int:
        hits = [hit for observation in turn.observations for hit in observation.hits]
        return _FRAME_TOKENS * (len(turn.act.calls) + len(hits)) + sum(hit.tokens for hit in hits)

    def hit_tokens(self, hit: Hit) -> int:
        return _tokens(hit.chunk.title) + _tokens(hit.chunk.text)

    async def act(self, view: View) -> Action:
        return await self._planner.decide(view)

    def conclude(self, view: View) -> Finish:
        return conclude(view)


def _tokens(text: str) -> int:
    """scout has no vocabulary, so its token is four bytes: about a language model's, in English."""
    return -(-len(text.encode()) // 4)
