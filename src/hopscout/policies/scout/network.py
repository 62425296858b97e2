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
ROUNDS = 5


@dataclass(frozen=True)
class Judgement:
    """Probabilities."""

    belief: list[float]  # for each passage, that it is evidence
    promise: list[float]  # and that following it would find more
    credit: list[float]  # for each edge, that it is the way to its child


def judge(graph: Graph) -> Judgement:
    if not graph.chunks:
        return Judgement([], [], [])
    arrays = graph.arrays()
    outputs = [forward(member, arrays) for member in load(WEIGHTS_FILE)]
    logits = np.mean([rounds[-1] for rounds, _ in outputs], axis=0)
    belief, promise = _sigmoid(logits.astype(float), np).round(4).T.tolist()
    return Judgement(belief, promise, np.mean([flow for _, flow in outputs], axis=0)[:, 0].tolist())


def forward(weights: Weights, graph: Arrays, xp: Any = np) -> tuple[list[Any], Any]:
    """Each round's two logits for each passage, and the last flow along each edge. Training passes torch."""

    def layer(name: str, *inputs: Any) -> Any:
        return xp.concatenate(inputs, -1) @ weights[name] + weights[f"{name}_bias"]

    parents, children, present = graph["parents"], graph["children"], graph["present"]
    own, edges = layer("node", graph["nodes"]), layer("edge", graph["edges"])
    state = xp.tanh(own)
    rounds = [layer("opinion", state)]
    for _ in range(ROUNDS):
        belief = _sigmoid(rounds[-1][..., :1], xp) * present
        adds, left = _coverage(belief, graph, xp)
        known = xp.concatenate([state, belief, adds], -1)
        edge = xp.tanh(edges + parents @ layer("parent", known) + children @ layer("child", known))
        odds = xp.exp(4 * xp.tanh(layer("gate", edge) / 4))
        share = odds / (1 + parents @ (_turned(parents) @ odds))  # the 1 is the odds of a dead end
        flow = share * (parents @ belief)
        message = xp.concatenate([xp.ones_like(share), xp.tanh(layer("message", edge))], -1)
        down = _turned(children) @ (flow * message)
        up = _turned(parents) @ (share * (children @ belief) * message)
        rivals = _turned((graph["rivalry"] @ belief[..., None, :, :])[..., 0])
        others = (belief.sum(-2)[..., None, :] - belief) / 3
        lead = belief - xp.amax(belief, -2)[..., None, :]
        state = xp.tanh(own + layer("update", known, left + 0 * adds, down, up, xp.tanh(rivals), xp.tanh(others), lead))
        rounds.append(layer("opinion", state))
    return rounds, flow


def _coverage(belief: Any, graph: Arrays, xp: Any) -> tuple[Any, Any]:
    """How much of the question each passage alone covers, and how much none does, as far as they are believed."""
    misses = xp.log(1 - 0.98 * belief * graph["held"])
    all_miss = misses.sum(-2)[..., None, :]
    return (graph["held"] * xp.exp(all_miss - misses)) @ graph["terms"], xp.exp(all_miss) @ graph["terms"]


def _sigmoid(logits: Any, xp: Any) -> Any:
    return (1 + xp.tanh(logits / 2)) / 2


def _turned(matrix: Any) -> Any:
    return matrix.swapaxes(-1, -2)
