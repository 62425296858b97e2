"""Where the marks go in the plot of quality against latency. Latency is on a log scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

QUALITY = "recall@5"
LEFT, RIGHT, TOP, BOTTOM = 56, 700, 16, 276
_MARGIN = 1.4  # times the fastest and the slowest setup's latency


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    interval: tuple[float, ...]  # its two ends on the y axis, or none


@dataclass(frozen=True)
class Plot:
    points: list[Point]
    x_ticks: dict[str, float]
    y_ticks: dict[str, float]
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)


def lay_out(rows: Sequence[dict[str, Any]]) -> Plot:
    latencies = [max(row["latency_p50_ms"], 0.1) for row in rows]
    steps = [digit * 10.0**power for power in range(-2, 8) for digit in (1, 2, 5)]
    low = max(step for step in steps if step <= min(latencies) / _MARGIN)
    high = min(step for step in steps if step >= max(latencies) * _MARGIN)

    def x(milliseconds: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * math.log(milliseconds / low) / math.log(high / low), 1)

    def y(share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    return Plot(
        [
            Point(x(latency), y(row[QUALITY]), tuple(map(y, row["intervals"][QUALITY] or ())))
            for row, latency in zip(rows, latencies, strict=True)
        ],
        {f"{step:g} ms" if step < 1000 else f"{step / 1000:g} s": x(step) for step in steps if low <= step <= high},
        {f"{fifth / 5:.1f}": y(fifth / 5) for fifth in range(6)},
    )
