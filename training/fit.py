"""Fits the two networks with torch, through the same functions that the product runs with numpy."""

import itertools
import json
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as surprise

from hopscout.policies.scout import network
from hopscout.policies.scout.inputs import EDGE_WIDTH, HIT_WIDTH, NODE_WIDTH, RERANKED, RIVALRIES, STEP_WIDTH
from hopscout.policies.scout.terms import SIDES, TERM_WIDTH
from hopscout.tools import cascade
from hopscout.tools.signs import SIGNS
from hopscout.tools.weights import Weights

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_STATE, _EDGE, _STEP, _WIDE, _MESSAGE, _SCALES, _EXEMPLARS, _CASCADE = 40, 32, 32, 64, 6, 8, 2, 64
_KNOWN = _STATE + 1 + _SCALES
NETWORK_SHAPES = {
    "term": (TERM_WIDTH + 1, 24),
    "term_out": (24, _SCALES),
    "node": (NODE_WIDTH + _SCALES, _WIDE),
    "node_out": (_WIDE, _STATE),
    "edge": (EDGE_WIDTH + 2 * SIDES * _SCALES, _WIDE),
    "edge_out": (_WIDE, _EDGE),
    "parent": (_KNOWN, _EDGE),
    "child": (_KNOWN, _EDGE),
    "step": (STEP_WIDTH + 3 * _SCALES, _STEP),
    "way": (_EDGE, _STEP),
    "end": (_KNOWN, _STEP),
    "path": (2 * _STEP + _SCALES, _STEP),
    "verdict": (2 * _STEP, 1),
    "message": (_EDGE, _MESSAGE),
    "ending": (_STEP, _MESSAGE),
    "exemplar": (_STATE, _EXEMPLARS),
    "update": (_KNOWN + _SCALES + 3 * _MESSAGE + RIVALRIES * (1 + _EXEMPLARS) + 4, _WIDE),
    "update_out": (_WIDE, _STATE),
    "opinion": (_STATE + 1, 2),
}
CASCADE_SHAPES = {"hidden": (2 * len(SIGNS), _CASCADE), "out": (_CASCADE, 1)}
_DENSE = [place for place, sign in enumerate(SIGNS) if "dense" in sign or "crux" in sign]
_STAGE_DOWN = _SIGN_DOWN = 0.04
_PATH_WEIGHT = 0.7
_BATCH = 32
_SIZES = 10
_PEAK_RATE = 0.008


def untrained(shapes: dict) -> dict[str, torch.Tensor]:
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = torch.randn(inputs, outputs, device=DEVICE) / inputs**0.5 / 2
        weights[f"{name}_bias"] = torch.zeros(outputs, device=DEVICE)
    return weights


def save(members: list[Weights], path: Path) -> None:
    plain = [
        {name: values.detach().cpu().double().numpy().round(3).tolist() for name, values in member.items()}
        for member in members
    ]
    path.write_text(json.dumps(plain, separators=(",", ":")) + "\n")


def fit_cascade(lists: list[tuple[np.ndarray, np.ndarray]], shares: list[float], steps: int) -> None:
    odds = torch.tensor(shares)

    def loss(weights: Weights) -> torch.Tensor:
        drawn = [lists[at] for at in _drawn(odds)]
        signs, gold = _padded([signs for signs, _ in drawn]), _padded([np.nan_to_num(gold) for _, gold in drawn])
        counted = _padded([~np.isnan(gold) for _, gold in drawn])
        signs[..., _DENSE] *= _chance(signs) > _STAGE_DOWN
        logits = cascade.priors(weights, signs, signs.amax(-2, keepdim=True), torch)
        return (surprise(logits, gold, reduction="none") * counted).sum(-1).mean()

    save([_descend(untrained(CASCADE_SHAPES), loss, steps, decay=0.05)], cascade.WEIGHTS_FILE)


def fit_network(graphs: list[dict], shares: list[float], steps: int, members: int) -> None:
    save([fitted_network(graphs, shares, steps) for _ in range(members)], network.WEIGHTS_FILE)


def fitted_network(graphs: list[dict], shares: list[float], steps: int, decay: float = 0.1) -> Weights:
    # A step takes graphs of about one size, since padding would otherwise be most of the work.
    order = np.argsort([len(graph["nodes"]) + len(graph["edges"]) for graph in graphs])
    odds = torch.tensor(shares)[order]
    bounds = np.searchsorted(odds.cumsum(0) / odds.sum(), np.arange(1, _SIZES) / _SIZES)
    sizes = [size for size in zip(np.split(order, bounds), odds.tensor_split([*bounds]), strict=True) if len(size[0])]
    turns = itertools.cycle(random.sample(sizes, len(sizes)))

    def loss(weights: Weights) -> torch.Tensor:
        places, odds = next(turns)
        return network_loss(weights, _disturbed(batched([graphs[places[at]] for at in _drawn(odds)])))

    return _descend(untrained(NETWORK_SHAPES), loss, steps, decay)


def batched(graphs: list[dict]) -> dict[str, torch.Tensor]:
    return {name: _padded([graph[name] for graph in graphs]) for name in graphs[0]}


def network_loss(weights: Weights, batch: dict) -> torch.Tensor:
    labels, right = batch["labels"], batch["right"]
    counted = torch.cat([batch["present"], labels[..., 2:] / 2], -1)

    def loss(judged: network.Round) -> torch.Tensor:
        of_passages = (surprise(judged.opinions, labels[..., :2], reduction="none") * counted).sum((1, 2))
        chance = torch.where(
            right.sum((1, 2)) > 0, (judged.chances * right).sum((1, 2)), 1 - judged.chances.sum((1, 2))
        )
        return (of_passages - _PATH_WEIGHT * torch.log(chance + 1e-4)).mean()

    *earlier, last = map(loss, network.forward(weights, batch, torch))
    return last + sum(earlier) / len(earlier) / 2


def _disturbed(batch: dict) -> dict:
    """So that scout leans on no one sign, bears another reranker's scale, and works with a stage down."""
    up, dense_up = (_chance(batch["nodes"]) > _STAGE_DOWN for _ in range(2))
    scale, shift = 0.8 + 0.4 * _chance(batch["nodes"]), 0.4 * _chance(batch["nodes"]) - 0.2
    for name in ("nodes", "edges"):
        rows = batch[name]
        rows[..., 1:2] += shift * rows[..., :1]
        rows[..., 1:3] *= scale
        rows[..., :RERANKED] *= up
        if name == "edges":
            rows[..., HIT_WIDTH:] *= up
        rows[..., [HIT_WIDTH - len(SIGNS) + sign for sign in _DENSE]] *= dense_up
        rows[..., RERANKED:] *= (torch.rand_like(rows[:, :1, RERANKED:]) > _SIGN_DOWN) / (1 - _SIGN_DOWN)
    return batch


def _chance(batch: torch.Tensor) -> torch.Tensor:
    """One draw for each example."""
    return torch.rand(len(batch), 1, 1, device=DEVICE)


def _drawn(odds: torch.Tensor) -> list[int]:
    return torch.multinomial(odds, _BATCH, replacement=True).tolist()


def _descend(weights: Weights, loss: Callable, steps: int, decay: float) -> Weights:
    optimiser = torch.optim.AdamW([each.requires_grad_() for each in weights.values()], weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _PEAK_RATE, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss(weights).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 2, foreach=True)
        optimiser.step()
        schedule.step()
    return weights


def _padded(arrays: list[np.ndarray]) -> torch.Tensor:
    padded = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0).clip(1)), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded).to(DEVICE, torch.float32)
