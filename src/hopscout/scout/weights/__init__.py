"""scout's learned models: small forests of boosted trees, stored as JSON beside this file and run with numpy."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
Table = dict[str, Column]  # by the feature's name; NaN where it is unknown

SHIPPED = Path(__file__).parent


class Model(Protocol):
    def predict(self, table: Table) -> Column:
        """A probability for each row."""


class Forest:
    """Its file names the features that it reads. A leaf is its own left and right child."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._features: list[str] = stored["features"]
        self._bias: float = stored["bias"]
        self._depth: int = stored["depth"]
        self._roots, self._feature, self._left, self._right, self._missing = (
            np.array(stored[name], np.intp) for name in ("roots", "feature", "left", "right", "missing")
        )
        self._value = np.array(stored["value"], np.float64)  # a leaf's logit, or another node's threshold

    def predict(self, table: Table) -> Column:
        rows = np.column_stack([table[name] for name in self._features])
        nodes = np.tile(self._roots, (len(rows), 1))
        for _ in range(self._depth):
            values = np.take_along_axis(rows, self._feature[nodes], axis=1)
            known = np.where(values <= self._value[nodes], self._left[nodes], self._right[nodes])
            nodes = np.where(np.isnan(values), self._missing[nodes], known)
        probabilities: Column = 1 / (1 + np.exp(-self._bias - self._value[nodes].sum(axis=1)))
        return probabilities


@dataclass(frozen=True)
class Weights:
    """A search for the question and a hop each have a first stage, a second one with the reranker, and a promise."""

    search_first: Model
    search_second: Model
    search_promise: Model  # that following the passage finds more evidence
    hop_first: Model
    hop_second: Model
    hop_promise: Model
    evidence: Model  # weighs a chunk's showings together
    related: Model  # that the corpus has anything to do with the question
    confidence: Model


@cache
def load(folder: Path = SHIPPED) -> Weights:
    return Weights(*(Forest(json.loads((folder / f"{each.name}.json").read_bytes())) for each in fields(Weights)))
