"""scout's judgement: a small network that passes belief along the leads, both ways, for a few rounds.

So it scores chains, not passages. A passage that shares no word with the question gains from a believed parent and from
a child that answers; one that covers only what others cover, or that a later record outdates, loses.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hopscout.policies.scout.graph import Arrays, Graph
from hopscout.tools.weights import Weights, load

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
ROUNDS = 4
LONGEST_CHAIN = 6  # passages


@dataclass(frozen=True)
class Judgement:
    """Probabilities."""

    belief: list[float]  # for each passage, that it is evidence
    promise: list[float]  # and that following it would find more
    credit: list[float]  # for each edge, that it is the way to its child


def judge(graph: Graph) -> Judgement:
    if not graph.chunks:
        return Judgement([], [], [])
    rounds, flow = forward(load(WEIGHTS_FILE), graph.arrays())
    belief, promise = _sigmoid(rounds[-1].mean(axis=0, dtype=float), np).round(4).T.tolist()
    return Judgement(belief, promise, flow.mean(axis=0)[:, 0].tolist())


def forward(weights: Weights, graph: Arrays, xp: Any = np) -> tuple[list[Any], Any]:
    """Each round's two logits for each passage, and the last flow along each edge. Training passes torch.

    The networks of an ensemble run together, along a leading axis.
    """

    def layer(name: str, *inputs: Any) -> Any:
        return xp.concatenate(inputs, -1) @ weights[name] + weights[f"{name}_bias"]

    def odds(logits: Any, most: float) -> Any:
        return xp.exp(most * xp.tanh(logits / most))

    parents, children, present = graph["parents"], graph["children"], graph["present"]
    own, edges = layer("node", graph["nodes"]), layer("edge", graph["edges"])
    state = xp.tanh(own)
    rounds = [layer("opinion", state, 0 * state[..., :1])]
    for _ in range(ROUNDS):
        belief = _sigmoid(rounds[-1][..., :1], xp) * present
        adds, left = _coverage(belief, graph, xp)
        known = xp.concatenate([state, belief, adds], -1)
        edge = xp.tanh(edges + parents @ layer("parent", known) + children @ layer("child", known))
        gate, role = layer("gate", edge), odds(layer("role", state), 6) * present
        way = odds(gate[..., :1], 4)
        share = way / (1 + parents @ (_turned(parents) @ way))  # the 1 is the odds of a dead end
        flow = share * (parents @ belief)
        message = xp.concatenate([xp.ones_like(share), xp.tanh(layer("message", edge))], -1)
        down = _turned(children) @ (flow * message)
        up = _turned(parents) @ (share * (children @ belief) * message)
        steps = _turned(parents) @ (odds(2 * gate[..., 1:] - 2, 6) * children)
        on_chain, first = _chains(role[..., :1] * graph["direct"], steps, role[..., 1:])
        standing = 1 + xp.log(on_chain + 1e-4) / 2
        rivals = _turned((graph["rivalry"] @ belief[..., None, :, :])[..., 0])
        others = (belief.sum(-2)[..., None, :] - belief) / 3
        lead = belief - xp.amax(belief, -2)[..., None, :]
        around = left + 0 * adds, down, up, xp.tanh(rivals), xp.tanh(others), lead
        state = xp.tanh(own + layer("update", known, *around, xp.tanh(on_chain), first, 0.6 + 0.4 * standing))
        rounds.append(layer("opinion", state, standing) + standing)
    return rounds, flow


def _chains(starts: Any, steps: Any, ends: Any) -> tuple[Any, Any]:
    """The chance that each passage is on the chain that answers, and that it is the first. All chains compete.

    A chain's odds are those of its start, times those of each step, times those of ending there at that length.
    """
    ahead = [starts]
    for _ in range(LONGEST_CHAIN - 1):
        ahead.append(_turned(steps) @ ahead[-1])
    behind, through = 0 * starts, 0
    for length in reversed(range(LONGEST_CHAIN)):
        behind = ends[..., length : length + 1] + steps @ behind
        through = through + ahead[length] * behind
    total = 1 + (starts * behind).sum(-2)[..., None, :]  # the 1 is the odds of no chain at all
    return through / total, starts * behind / total


def _coverage(belief: Any, graph: Arrays, xp: Any) -> tuple[Any, Any]:
    """How much of the question each passage alone covers, and how much none does, as far as they are believed."""
    misses = xp.log(1 - 0.98 * belief * graph["held"])
    all_miss = misses.sum(-2)[..., None, :]
    return (graph["held"] * xp.exp(all_miss - misses)) @ graph["terms"], xp.exp(all_miss) @ graph["terms"]


def _sigmoid(logits: Any, xp: Any) -> Any:
    return (1 + xp.tanh(logits / 2)) / 2


def _turned(matrix: Any) -> Any:
    return matrix.swapaxes(-1, -2)
