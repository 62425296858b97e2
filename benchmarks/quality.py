"""Recall of each effort on BEIR folders, as a Markdown table. Exits with 1 if a goal is missed.

python benchmarks/quality.py DATA/hotpotqa DATA/2wiki DATA/musique --data-dir /tmp/hopscout-quality
"""

import argparse
import statistics
import sys
from pathlib import Path
from typing import Any

from hopscout import Effort, SearchAgent
from hopscout.evaluation.beir import read_dataset
from hopscout.evaluation.run import evaluate, index_corpus

COLUMNS = ("recall@2", "recall@5", "recall@10", "precision", "recall", "f1", "turns", "reranked_pairs")
# Recall@5 of a reranked hybrid search with the same two models, and the least that standard must add to fast.
GOALS = {"hotpotqa": (0.860, 0.05), "2wiki": (0.740, 0.15), "musique": (0.633, 0.05)}

Scores = dict[str, dict[str, dict[str, Any]]]  # by data set and effort


def goals(scores: Scores) -> list[tuple[str, bool]]:
    verdicts = []
    for name in scores.keys() & GOALS.keys():
        (baseline, gain), (fast, standard) = GOALS[name], (scores[name][e]["recall@5"] for e in ("fast", "standard"))
        verdicts.append((f"{name}: fast {fast - baseline:+.3f} on the baseline", fast >= baseline - 0.02))
        verdicts.append((f"{name}: standard {standard - fast:+.3f} on fast", standard - fast >= gain))

    def mean(effort: str, column: str) -> float:
        return statistics.fmean(by_effort[effort][column] for by_effort in scores.values())

    work = mean("thorough", "reranked_pairs") / mean("standard", "reranked_pairs")
    gain = mean("thorough", "recall@10") - mean("standard", "recall@10")
    return [*sorted(verdicts), (f"thorough reranks {work:.2f}x", work <= 2.5), (f"recall@10 {gain:+.3f}", gain > 0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--data-dir", required=True, type=Path, help="the indexes are kept here between runs")
    parser.add_argument("--limit", type=int, default=100)
    parser.add_argument("--latency", action="store_true", help="add a column; only worth it on an idle machine")
    arguments = parser.parse_args()

    columns = (*COLUMNS, "latency_p50_ms") if arguments.latency else COLUMNS
    print(f"| Set | Effort | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 2)}")
    scores: Scores = {}
    with SearchAgent(data_dir=arguments.data_dir) as agent:
        for folder in arguments.folders:
            dataset = read_dataset(folder, agent.settings.limits)
            collection = index_corpus(agent, dataset, lambda report: None)
            for effort in Effort:
                row = evaluate(agent, collection, dataset.questions[: arguments.limit], effort)
                scores.setdefault(dataset.name, {})[effort] = row
                cells = (f"{row[column]:.3f}" if column in COLUMNS[:6] else f"{row[column]:.1f}" for column in columns)
                print(f"| {dataset.name} | {effort} | {' | '.join(cells)} |", flush=True)
    verdicts = goals(scores)
    print(*(f"{'met   ' if met else 'MISSED'} {goal}" for goal, met in verdicts), sep="\n")
    sys.exit(not all(met for _, met in verdicts))


if __name__ == "__main__":
    main()
