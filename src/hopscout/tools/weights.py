"""Learned weights as they are shipped: a JSON list of networks, whose outputs are averaged."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

Weights = Mapping[str, Any]  # arrays by name


@cache
def load(path: Path) -> Weights:
    """Each array has a leading axis, along the networks."""
    members = json.loads(path.read_bytes())
    return {name: np.array([np.atleast_2d(member[name]) for member in members], np.float32) for name in members[0]}
