"""The chains worth judging. Each is a passage that the question found, or a shorter chain and one more step."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hopscout.rollout import Hit, probability

_BEAMS = (56, 56, 40, 20, 10)  # how many chains are kept of two passages, of three, and so on
LONGEST_PATH = 1 + len(_BEAMS)
_LEAST_CHANCE = 0.05  # of a step: the priors only choose what is judged, and are often wrong
_CROWDING = 1.0  # what a chain loses, in log chance, for each better one of its length with the same end


class Edge(NamedTuple):
    parent: int
    child: int
    hit: Hit


class Path(NamedTuple):
    passages: tuple[int, ...]
    edges: tuple[int, ...]
    prefixes: tuple[int, ...]  # their places among the paths, shortest first
    chance: float  # a logarithm


def likely_paths(direct: Mapping[int, Hit], edges: Sequence[Edge]) -> list[Path]:
    """Shortest first."""
    onward: dict[int, list[tuple[int, int, float]]] = {}
    for number, edge in enumerate(edges):
        onward.setdefault(edge.parent, []).append((number, edge.child, _chance(edge.hit)))
    paths, grown = [Path((place,), (), (), _chance(hit)) for place, hit in direct.items()], 0
    for beam in _BEAMS:
        steps = [
            (path.chance + chance, prefix, number, child)
            for prefix, path in enumerate(paths[grown:], grown)
            for number, child, chance in onward.get(path.passages[-1], ())
            if child not in path.passages
        ]
        ends: Counter[int] = Counter()
        claims = []
        for step in sorted(steps, reverse=True):
            claims.append((step[0] - _CROWDING * ends[step[-1]], step))
            ends[step[-1]] += 1
        grown = len(paths)
        for _, (chance, prefix, number, child) in sorted(claims, reverse=True)[:beam]:
            passages, before, prefixes, _ = paths[prefix]
            paths.append(Path((*passages, child), (*before, number), (*prefixes, prefix), chance))
    return paths


def _chance(hit: Hit) -> float:
    return math.log(_LEAST_CHANCE + probability(hit.prior))
