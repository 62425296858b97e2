"""Scores one search by its documents: several chunks of a document count once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from hopscout.evaluation.dataset import Question
from hopscout.results import Source, TrajectoryTurn

CUTOFFS = (2, 5, 10)


class Miss(StrEnum):
    NEVER_RETRIEVED = "never retrieved"
    PRUNED = "pruned"
    NOT_CHOSEN = "seen and not chosen"
    ABSENT = "not in the collection"


@dataclass(frozen=True)
class Episode:
    """What a search or one rollout did, in documents."""

    chosen: frozenset[str]
    seen: frozenset[str]
    kept: frozenset[str] = frozenset()  # seen, and still in some rollout's context at its end
    pruned: tuple[str, ...] = ()  # the document of each pruned chunk
    calls: tuple[tuple[str, ...], ...] = ()  # each turn's tools, in order

    @classmethod
    def of(cls, chosen: Collection[str], trajectory: Sequence[TrajectoryTurn]) -> Self:
        documents: dict[str, str] = {}  # by chunk
        in_view: set[tuple[int, str]] = set()
        pruned = []
        for turn in trajectory:
            for chunk_id in (id for step in turn.steps for id in step.pruned):  # a turn's prunes run first
                in_view.discard((turn.rollout, chunk_id))
                pruned.append(documents[chunk_id])
            for chunk in (chunk for step in turn.steps for chunk in step.shown):
                documents[chunk.chunk_id] = chunk.doc_id
                in_view.add((turn.rollout, chunk.chunk_id))
        return cls(
            frozenset(chosen),
            frozenset(documents.values()),
            frozenset(documents[chunk_id] for _, chunk_id in in_view),
            tuple(pruned),
            tuple(tuple(step.call.tool for step in turn.steps) for turn in trajectory),
        )

    @classmethod
    def of_search(cls, sources: Sequence[Source], trajectory: Sequence[TrajectoryTurn]) -> Self:
        """A single pass has no trajectory: it has seen what it ranked."""
        chosen, ranked = (frozenset(s.doc_id for s in sources if s.evidence), frozenset(ranking(sources)))
        return cls.of(chosen, trajectory) if trajectory else cls(chosen, ranked, ranked)

    def miss(self, doc_id: str) -> Miss:
        return Miss.NOT_CHOSEN if doc_id in self.kept else Miss.PRUNED if doc_id in self.seen else Miss.NEVER_RETRIEVED


def ranking(sources: Sequence[Source]) -> list[str]:
    return list(dict.fromkeys(source.doc_id for source in sources))


def recall(found: Collection[str], gold: frozenset[str]) -> float:
    return len(gold.intersection(found)) / len(gold)


def f_score(chosen: frozenset[str], gold: frozenset[str], beta: float = 1) -> float:
    """Recall counts `beta` times as much as precision."""
    return (1 + beta**2) * len(chosen & gold) / (beta**2 * len(gold) + len(chosen))


def score(ranked: Sequence[str], episode: Episode, question: Question) -> dict[str, float | None]:
    """Recall at each cutoff is of the whole list, the rest of the evidence alone. None: it does not apply."""
    gold, chosen, holders = question.gold, episode.chosen, question.answer_documents
    return {f"recall@{k}": recall(ranked[:k], gold) for k in CUTOFFS} | {
        "precision": len(chosen & gold) / len(chosen) if chosen else 0.0,
        "recall": recall(chosen, gold),
        "f1": f_score(chosen, gold),
        "trajectory_recall": recall(episode.seen, gold),
        "answer_found": float(not holders.isdisjoint(chosen)) if holders else None,
        "prune_accuracy": _ratio(sum(doc_id not in gold for doc_id in episode.pruned), len(episode.pruned)),
        "calls_per_turn": _ratio(sum(map(len, episode.calls)), len(episode.calls)),
    }


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
