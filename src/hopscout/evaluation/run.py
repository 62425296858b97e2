"""Indexes a data set once, asks its questions one at a time, and averages the scores."""

import hashlib
import re
import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from hopscout.errors import InvalidInput
from hopscout.evaluation.beir import Dataset, Question
from hopscout.evaluation.metrics import CUTOFFS, score
from hopscout.ingest.report import IngestReport
from hopscout.sdk.operations import Operations

_CHUNKS_ASKED = 5 * max(CUTOFFS)  # enough for that many documents, though some have several chunks


def index_corpus(hopscout: Operations, dataset: Dataset, on_progress: Callable[[IngestReport], object]) -> str:
    """Returns the collection. Its name follows from the corpus and the settings, so a rerun finds it."""
    settings = hopscout.settings
    with dataset.corpus.open("rb") as corpus:
        digest = hashlib.file_digest(corpus, "sha256")
    digest.update(repr((settings.embedder.model, settings.embedder.revision, settings.chunking)).encode())
    collection = f"eval-{re.sub(r'[^A-Za-z0-9_.-]', '_', dataset.name)[:64]}-{digest.hexdigest()[:8]}"
    report = hopscout.ingest(dataset.corpus, collection, on_progress=on_progress)
    if report.failures:
        first = report.failures[0]
        raise InvalidInput(
            f"{first.where}: {first.error} ({len(report.failures)} in all; scores on part of a corpus would mislead)"
        )
    return collection


def evaluate(hopscout: Operations, collection: str, questions: Iterable[Question], effort: str) -> dict[str, Any]:
    rows: list[dict[str, float]] = []
    latencies, results = [], []
    top_k = min(_CHUNKS_ASKED, hopscout.settings.limits.top_k)
    for question in questions:
        if not rows:  # so that loading the models is not timed
            hopscout.search(question.text, collection, effort="fast")
        began = time.perf_counter()
        result = hopscout.search(question.text, collection, effort=effort, top_k=top_k)
        latencies.append((time.perf_counter() - began) * 1000)
        rows.append(score(result.sources, question.gold))
        results.append(result.model_copy(update={"sources": []}))
    return {
        "effort": effort,
        "policy": statistics.mode(result.policy for result in results),
        "questions": len(rows),
        **{name: round(statistics.fmean(row[name] for row in rows), 4) for name in rows[0]},
        **{f"latency_p{p}_ms": round(float(np.percentile(latencies, p)), 1) for p in (50, 95, 99)},
        "turns": round(statistics.fmean(result.turns for result in results), 2),
        "reranked_pairs": round(statistics.fmean(result.usage.reranked_pairs for result in results), 1),
        "degraded": sum(bool(result.degraded) for result in results),
    }
