"""Scores one result by its documents: several chunks of a document count once."""

from collections.abc import Sequence

from hopscout.results import Source

CUTOFFS = (2, 5, 10)


def score(sources: Sequence[Source], gold: frozenset[str]) -> dict[str, float]:
    """Recall at each cutoff of the whole list; precision, recall and F1 of the evidence alone."""
    ranked = list(dict.fromkeys(source.doc_id for source in sources))
    chosen = {source.doc_id for source in sources if source.evidence}
    right = len(chosen & gold)
    return {f"recall@{k}": len(gold.intersection(ranked[:k])) / len(gold) for k in CUTOFFS} | {
        "precision": right / len(chosen) if chosen else 0.0,
        "recall": right / len(gold),
        "f1": 2 * right / (len(chosen) + len(gold)),
    }
