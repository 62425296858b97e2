"""Fits the two networks with torch, through the same functions that the product runs with numpy."""

import itertools
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as surprise

from hopscout.policies.scout import network
from hopscout.policies.scout.graph import EDGE_WIDTH, HIT_WIDTH, NODE_WIDTH, RERANKED, RIVALRIES
from hopscout.tools import cascade
from hopscout.tools.asked import CHANNELS
from hopscout.tools.signs import SIGNS

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_STATE, _EDGE, _MESSAGE, _CASCADE = 48, 32, 8, 40
_KNOWN = _STATE + 1 + len(CHANNELS)
NETWORK_SHAPES = {
    "node": (NODE_WIDTH, _STATE),
    "edge": (EDGE_WIDTH, _EDGE),
    "parent": (_KNOWN, _EDGE),
    "child": (_KNOWN, _EDGE),
    "gate": (_EDGE, 2),
    "role": (_STATE, 1 + network.LONGEST_CHAIN),
    "message": (_EDGE, _MESSAGE),
    "update": (_KNOWN + len(CHANNELS) + 2 * (1 + _MESSAGE) + RIVALRIES + 5, _STATE),
    "opinion": (_STATE + 1, 2),
}
CASCADE_SHAPES = {"hidden": (2 * len(SIGNS), _CASCADE), "out": (_CASCADE, 1)}
_DENSE = [place for place, sign in enumerate(SIGNS) if "dense" in sign or "crux" in sign]
_STAGE_DOWN = 0.04
_BATCH = 40
_SIZES = 6


def untrained(shapes: dict, members: int) -> dict[str, torch.Tensor]:
    """An ensemble is fitted at once, along a leading axis."""
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = torch.randn(members, 1, inputs, outputs, device=DEVICE) / inputs**0.5 / 2
        weights[f"{name}_bias"] = torch.zeros(members, 1, 1, outputs, device=DEVICE)
    return weights


def save(weights: dict[str, torch.Tensor], path: Path) -> None:
    members = [
        {name: values[member, 0].detach().cpu().double().numpy().round(3) for name, values in weights.items()}
        for member in range(len(next(iter(weights.values()))))
    ]
    plain = [{n: (v[0] if n.endswith("_bias") else v).tolist() for n, v in member.items()} for member in members]
    path.write_text(json.dumps(plain, separators=(",", ":")) + "\n")


def fit_cascade(lists: list[tuple[np.ndarray, np.ndarray]], shares: list[float], steps: int) -> None:
    signs, gold = _padded([signs for signs, _ in lists]), _padded([np.nan_to_num(gold) for _, gold in lists])
    counted = _padded([~np.isnan(gold) for _, gold in lists])

    def loss(weights: dict) -> torch.Tensor:
        rows = _drawn(shares, 1)
        some = signs[rows].float()
        some[..., _DENSE] *= _chance(some) > _STAGE_DOWN
        logits = cascade.priors(weights, some, some.amax(-2, keepdim=True), torch)
        return (surprise(logits, gold[rows].float(), reduction="none") * counted[rows]).sum(-1).mean()

    save(_descend(untrained(CASCADE_SHAPES, 1), loss, steps, decay=0.05), cascade.WEIGHTS_FILE)


def fit_network(graphs: list[dict], shares: list[float], steps: int, members: int, decay: float = 0.3) -> None:
    # A step takes graphs of about one size, since padding would otherwise be most of the work.
    order = np.argsort([len(graph["nodes"]) + len(graph["edges"]) for graph in graphs])
    mass = np.cumsum(np.array(shares)[order])
    parts = np.split(order, np.searchsorted(mass, mass[-1] * np.arange(1, _SIZES) / _SIZES))
    sizes = itertools.cycle(
        [
            ({name: _padded([graphs[at][name] for at in part]) for name in graphs[0]}, [shares[at] for at in part])
            for part in (*parts[::2], *parts[1::2])
        ]
    )

    def loss(weights: dict) -> torch.Tensor:
        stacked, odds = next(sizes)
        rows = _drawn(odds, members)
        batch = {name: values[rows].float() for name, values in stacked.items()}
        rounds, _ = network.forward(weights, _disturbed(batch), torch)
        labels = batch["labels"]
        counted = torch.cat([batch["present"], labels[..., 2:] / 2], -1)
        each = [
            (surprise(logits, labels[..., :2], reduction="none") * counted).sum((-1, -2)).mean() for logits in rounds
        ]
        return each[-1] + sum(each[:-1]) / len(each) / 2

    save(_descend(untrained(NETWORK_SHAPES, members), loss, steps, decay), network.WEIGHTS_FILE)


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
        rows[..., RERANKED:] = torch.nn.functional.dropout(rows[..., RERANKED:], 0.04)
    return batch


def _chance(batch: torch.Tensor) -> torch.Tensor:
    """One draw for each example."""
    return torch.rand(*batch.shape[:2], 1, 1, device=DEVICE)


def _drawn(shares: list[float], members: int) -> torch.Tensor:
    return torch.multinomial(torch.tensor(shares, device=DEVICE), members * _BATCH, replacement=True).view(members, -1)


def _descend(weights: dict, loss: Callable, steps: int, decay: float) -> dict:
    optimiser = torch.optim.AdamW([each.requires_grad_() for each in weights.values()], weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.015, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss(weights).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 2)
        optimiser.step()
        schedule.step()
    return weights


def _padded(arrays: list[np.ndarray]) -> torch.Tensor:
    padded = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0).clip(1)), np.float16)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded).to(DEVICE)
