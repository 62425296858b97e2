"""scout's judgement: a small network that scores whole chains, and believes a passage as far as its chains win.

A passage that shares no word with the question gains from a believed parent and from a child that answers; one that
covers only what others cover, or that a later record outdates, loses.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hopscout.policies.scout.graph import Graph
from hopscout.policies.scout.inputs import Arrays, arrays
from hopscout.tools.weights import Weights, load

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
ROUNDS = 3


@dataclass(frozen=True)
class Judgement:
    """Probabilities."""

    belief: list[float]  # for each passage, that it is evidence
    promise: list[float]  # and that following it would find more
    credit: list[float]  # for each edge, that it is the way to its child


class Round(NamedTuple):
    opinions: Any  # the logits of each passage's belief and promise
    chances: Any  # of each path, that it is the chain that answers, as far as that is in view
    credit: Any


def judge(graph: Graph) -> Judgement:
    if not graph.chunks:
        return Judgement([], [], [])
    weights = load(WEIGHTS_FILE)
    members = len(weights["node"])
    inputs = {name: np.array([each] * members, np.float32) for name, each in arrays(graph).items()}
    last = forward(weights, inputs)[-1]
    belief, promise = _sigmoid(last.opinions.mean(axis=0, dtype=float), np).round(4).T.tolist()
    return Judgement(belief, promise, last.credit.mean(axis=0)[:, 0].tolist())


def forward(weights: Weights, graph: Arrays, xp: Any = np) -> list[Round]:
    """The leading axis runs along an ensemble's networks, or along a batch in training, which passes torch."""

    def layer(name: str, *inputs: Any) -> Any:
        return (xp.concatenate(inputs, -1) if inputs[1:] else inputs[0]) @ weights[name] + weights[f"{name}_bias"]

    def deep(name: str, *inputs: Any) -> Any:
        return layer(f"{name}_out", layer(name, *inputs).clip(0))

    def odds(logits: Any, most: float) -> Any:
        return xp.exp(most * xp.tanh(logits / most))

    parents, children, ends, via, lineage = (graph[name] for name in ("parents", "children", "ends", "via", "lineage"))
    held, covered, present = graph["held"], graph["covered"], graph["present"]
    # What a term is worth, on a few scales that the network chooses.
    terms = odds(deep("term", graph["terms"]) - 1, 5) * graph["terms"][..., :1]
    terms = 3 * terms / (1 + _total(terms))
    reached = ends @ held
    added = (reached - covered).clip(0)
    still_open = (1 - covered - added) @ terms
    own = deep("node", graph["nodes"], held @ terms)
    edges = deep("edge", graph["edges"], *(side @ terms for side in graph["around"].swapaxes(0, 1)))
    cues = via @ xp.maximum(graph["around"][:, 0], graph["around"][:, 1])
    steps = layer("step", graph["steps"], added @ terms, cues * (1 - ends @ held) @ terms, still_open)

    state = xp.tanh(own)
    opinions, rounds = layer("opinion", state, 0 * present), []
    for _ in range(ROUNDS):
        belief = _sigmoid(opinions[..., :1], xp) * present
        adds, left = _coverage(belief, held, terms, xp)
        known = xp.concatenate([state, belief, adds], -1)
        edge = xp.tanh(edges + parents @ layer("parent", known) + children @ layer("child", known))
        step = xp.tanh(steps + via @ layer("way", edge) + ends @ layer("end", known))
        walk = lineage @ step
        path = layer("path", walk, step, still_open).clip(0)
        chances = odds(layer("verdict", walk, path), 14) * graph["steps"][..., :1]
        chances = chances / (1 + _total(chances))  # the 1 is the odds of no chain at all
        through = _turned(lineage) @ chances
        on_chain, flow = _turned(ends) @ through, _turned(via) @ through
        standing = 1 + xp.log(on_chain + 1e-4) / 2
        message = xp.tanh(layer("message", edge))
        from_chains = [
            _turned(children) @ (flow * message),
            _turned(parents) @ (flow * message),
            _turned(ends) @ (chances * xp.concatenate([xp.ones_like(chances), xp.tanh(layer("ending", path))], -1)),
        ]
        exemplars = xp.concatenate([belief, _sigmoid(layer("exemplar", state), xp) * present], -1)
        rivals = (graph["rivalry"] @ exemplars[:, None]).swapaxes(1, 2).reshape(*belief.shape[:2], -1)
        others = xp.tanh((_total(belief) - belief) / 3)
        around = [each / (on_chain + 1e-3) for each in from_chains]
        state = xp.tanh(
            own
            + deep("update", known, left + 0 * adds, *around, xp.tanh(rivals), others, on_chain, 0.6 + 0.4 * standing)
        )
        opinions = layer("opinion", state, standing) + standing
        rounds.append(Round(opinions, chances, flow / (children @ on_chain + 1e-9) * (parents @ belief)))
    return rounds


def _coverage(belief: Any, held: Any, terms: Any, xp: Any) -> tuple[Any, Any]:
    """How much of the question each passage alone covers, and how much none does, as far as they are believed."""
    misses = xp.log(1 - 0.98 * belief * held)
    return (held * xp.exp(_total(misses) - misses)) @ terms, xp.exp(_total(misses)) @ terms


def _sigmoid(logits: Any, xp: Any) -> Any:
    return (1 + xp.tanh(logits / 2)) / 2


def _total(rows: Any) -> Any:
    return rows.sum(-2)[..., None, :]


def _turned(matrix: Any) -> Any:
    return matrix.swapaxes(-1, -2)
