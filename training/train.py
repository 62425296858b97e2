"""Trains scout and its cascade, and writes their weights into the package.

python -m training.train DATA/hotpotqa DATA/2wiki DATA/musique --work /tmp/hopscout-training

Each round searches some of the questions with the weights so far, and fits new ones to what those searches saw.
"""

import argparse
import multiprocessing
import os
import random
import statistics
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from hopscout.policies.scout import network
from hopscout.tools import cascade
from hopscout.tools.signs import SIGNS
from training import fit
from training.corpus import Corpus
from training.episodes import Episode, Gym, Lesson
from training.syllabus import syllabus

_GUIDED_ROUNDS = 2
_ROUNDS_REMEMBERED = 2
_EVENNESS = 0.5  # an exponent: at 1, every group of questions would weigh the same

_OBVIOUS = {"commonness": -3, "adds_words": 3} | dict.fromkeys(
    ("keyword_rank", "dense_rank", "title", "code", "capitals_there", "exists"), 1
)

_gym = cache(Gym)


def _index(folder: Path, corpus: Corpus) -> None:
    _gym(folder).run(_gym(folder).index(corpus))


def _play(folder: Path, lessons: list[Lesson], boldness: float, guided: bool) -> list[Episode]:
    return _gym(folder).run(_gym(folder).play(lessons, boldness, guided))


class Trainer:
    def __init__(self, folder: Path, workers: int) -> None:
        self._folder = folder
        self.pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))

    def index(self, corpora: list[Corpus]) -> None:
        list(self.pool.map(_index, [self._folder] * len(corpora), corpora))

    def play(self, lessons: list[Lesson], boldness: float = 0, guided: bool = False) -> list[Episode]:
        parts = [lessons[start : start + 12] for start in range(0, len(lessons), 12)]
        playing = [self.pool.submit(_play, self._folder, part, boldness, guided) for part in parts]
        return [episode for part in playing for episode in part.result()]


def learn(episodes: list[Episode], steps: int, members: int) -> None:
    sizes = Counter(episode.lesson.group for episode in episodes)

    def weighed(kind: str) -> tuple[list, list[float]]:
        examples = [(each, episode) for episode in episodes for each in getattr(episode, kind)]
        shares = [
            sizes[episode.lesson.group] ** -_EVENNESS / len(getattr(episode, kind)) ** 0.5 for _, episode in examples
        ]
        return [each for each, _ in examples], shares

    fit.fit_cascade(*weighed("lists"), steps)
    fit.fit_network(*weighed("graphs"), steps, members)


def report(episodes: list[Episode]) -> None:
    groups: dict[str, list[tuple[float, ...]]] = {}
    for episode in episodes:
        gold, chosen = set(episode.lesson.question.gold), episode.evidence
        recall, seen = (len(gold.intersection(episode.ranked[:k])) / len(gold) if gold else 1 for k in (5, None))
        f1 = 2 * len(gold & chosen) / (len(gold) + len(chosen)) if gold else not chosen
        row = recall, f1, seen, episode.turns, episode.turns == 1, episode.pairs
        groups.setdefault(episode.lesson.group, []).append(row)
    print(f"{'':26}     n  recall@5     F1   seen  turns  one turn  pairs")
    for group, rows in sorted(groups.items()):
        means = map(statistics.fmean, zip(*rows, strict=True))
        print(f"{group:26}{len(rows):6}" + "{:10.3f}{:7.3f}{:7.3f}{:7.2f}{:10.2f}{:7.1f}".format(*means), flush=True)


def start_afresh() -> None:
    """The cascade begins as a plain sum of the obvious signs, so that the first searches meet their gold."""
    guess = {name: 0 * values for name, values in fit.untrained(fit.CASCADE_SHAPES, 1).items()}
    for sign, weight in _OBVIOUS.items():
        guess["hidden"][0, 0, SIGNS.index(sign), 0] = weight / 20
    guess["out"][0, 0, 0, 0] = 20
    fit.save(guess, cascade.WEIGHTS_FILE)
    fit.save(fit.untrained(fit.NETWORK_SHAPES, 1), network.WEIGHTS_FILE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="BEIR folders")
    parser.add_argument("--work", required=True, type=Path, help="the indexes are kept here between runs")
    parser.add_argument("--seeds", type=int, default=4, help="corpora of records for each domain")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--share", type=float, default=0.4, help="of the questions, drawn anew for each round")
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("--members", type=int, default=2)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--afresh", action="store_true", help="start from no weights, as after a change of signs")
    arguments = parser.parse_args()

    corpora, lessons = syllabus(arguments.folders, arguments.seeds)
    trainer, rounds = Trainer(arguments.work, arguments.workers), []
    with trainer.pool:
        trainer.index(corpora)
        if arguments.afresh:
            start_afresh()
        for number in range(arguments.rounds):
            guided = arguments.afresh and number < _GUIDED_ROUNDS
            drawn = [lesson for lesson in lessons if random.random() < arguments.share]
            played = trainer.play(drawn, boldness=1.5, guided=guided)
            report(played)
            learn([each for episodes in (*rounds, played) for each in episodes], arguments.steps, arguments.members)
            rounds = [] if guided else [*rounds, played][1 - _ROUNDS_REMEMBERED :]


if __name__ == "__main__":
    main()
