"""Trains scout's shipped weights, and a set of weights without each fold, for the quality benchmark.

python -m training.train DATA CORPORA --work /tmp/hopscout-training

DATA holds the public sets, and CORPORA the documents that `training/corpora/` lists, each under NAME/in.
Each round searches the training questions with the last round's weights that never saw their corpus, and fits
new ones to what it saw.
A run that is interrupted goes on from its last set.
"""

import argparse
import asyncio
import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from hopscout.scout import weights
from training.bench import index, opened
from training.episodes import FIRST_GUESS, Examples, collect
from training.fit import fit_all
from training.sets import FOLDS, TRAINED, fold_of, read_set

Result = TypeVar("Result")

# Each set's stock of questions about something else.
UNRELATED = dict.fromkeys(("hotpotqa", "2wiki", "musique", "multihop_rag", "scifact"), "guidebook")


def on_each_core(work: Callable[[str], Result], names: Iterable[str]) -> list[Result]:
    with ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(work, names))


def examples_of(folders: list[Path], work: Path, round_number: int, name: str) -> Examples:
    if (kept := work / f"round-{round_number}" / f"{name}.pickle").exists():
        return pickle.loads(kept.read_bytes())
    index(questions := read_set(name, folders), work)
    so_far = weights.load(work / "weights" / f"without-{fold_of(name)}") if round_number else FIRST_GUESS
    unrelated = [] if name == "stard_zh" else read_set(UNRELATED.get(name, "musique"), folders).trained

    async def search() -> Examples:
        async with opened(name, work) as bench:
            return await collect(bench, questions.trained, unrelated, so_far)

    examples = asyncio.run(search())
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_bytes(pickle.dumps(examples))
    print(f"Round {round_number}: searched {name}", flush=True)
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--work", type=Path, required=True, help="for indexes, scores, examples and weights")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--output", type=Path, default=weights.SHIPPED)
    options = parser.parse_args()

    options.work.mkdir(parents=True, exist_ok=True)
    for number in range(options.rounds):
        found = on_each_core(partial(examples_of, options.folders, options.work, number), TRAINED)
        examples = dict(zip(TRAINED, found, strict=True))
        for fold, names in enumerate(FOLDS):
            others = {name: each for name, each in examples.items() if name not in names}
            fit_all(others, options.work / "weights" / f"without-{fold}")
    fit_all(examples, options.output)


if __name__ == "__main__":
    main()
