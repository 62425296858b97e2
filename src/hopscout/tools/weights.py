"""Learned weights as they are shipped: a JSON list of networks, whose outputs are averaged."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

Weights = Mapping[str, Any]  # arrays by name


@cache
def load(path: Path) -> list[Weights]:
    members = json.loads(path.read_bytes())
    return [{name: np.array(values, np.float32) for name, values in member.items()} for member in members]
