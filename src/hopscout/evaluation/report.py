"""An evaluation as one HTML file, with no script and nothing to fetch."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from hopscout.evaluation.plot import lay_out
from hopscout.evaluation.study import Study
from hopscout.text import encodable


@dataclass(frozen=True)
class Figure:
    key: str
    label: str
    meaning: str
    format: str = "{:.3f}"

    def of(self, row: dict[str, Any]) -> str:
        return "-" if row[self.key] is None else self.format.format(row[self.key])

    def interval(self, row: dict[str, Any]) -> str:
        return " to ".join(map(self.format.format, row["intervals"].get(self.key) or ()))


GROUPS = {
    "Reply": (
        Figure("complete", "Complete", "Replies that hold every needed fact"),
        Figure("fact_recall", "Fact recall", "Needed facts that the reply holds"),
        Figure("empty", "Empty", "Answerable questions with no evidence"),
        Figure("reply_sources", "Sources", "In a reply", "{:,.1f}"),
        Figure("reply_words", "Words", "In a reply", "{:,.0f}"),
        Figure("confidence_auc", "Confidence AUC", "Tells answerable from unanswerable"),
    ),
    "Ranking": (
        Figure("recall@2", "Recall@2", "Gold documents among the first two"),
        Figure("recall@5", "Recall@5", "Among the first five"),
        Figure("recall@10", "Recall@10", "Among the first ten"),
        Figure("ndcg@10", "nDCG@10", "Gold documents, weighted by their place"),
        Figure("mrr", "MRR", "One over the place of the first gold document"),
    ),
    "Evidence": (
        Figure("precision", "Precision", "Chosen documents that are gold"),
        Figure("recall", "Recall", "Gold documents that were chosen"),
        Figure("f1", "F1", "The harmonic mean of the two"),
        Figure("answer_found", "Answer found", "A chosen gold document holds the answer"),
    ),
    "Trajectory": (
        Figure("trajectory_recall", "Trajectory recall", "Gold documents seen at any time"),
        Figure("prune_accuracy", "Prune accuracy", "Pruned chunks that are not gold"),
        Figure("turns", "Turns", "In the longest rollout", "{:.2f}"),
        Figure("calls_per_turn", "Calls a turn", "Tool calls made together", "{:.2f}"),
    ),
    "Cost": (
        Figure("latency_p50_ms", "Median latency", "Milliseconds", "{:,.0f}"),
        Figure("latency_p95_ms", "95th percentile", "Milliseconds", "{:,.0f}"),
        Figure("latency_p99_ms", "99th percentile", "Milliseconds", "{:,.0f}"),
        Figure("reranked_pairs", "Reranked pairs", "For each question", "{:,.1f}"),
        Figure("prompt_tokens", "Prompt tokens", "For each question", "{:,.0f}"),
        Figure("completion_tokens", "Completion tokens", "For each question", "{:,.0f}"),
        Figure("cost_per_1000", "Token cost", "For 1,000 questions, at --price", "{:,.2f}"),
        Figure("degraded", "Degraded searches", "Cut short, or with a stage down", "{:,}"),
    ),
}


def render(study: Study) -> bytes:
    pages = Environment(
        loader=PackageLoader("hopscout.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    labels = {figure.key: figure.label for group in GROUPS.values() for figure in group}
    plot = lay_out([outcome.row for outcome in study.shown])
    page = pages.get_template("report.html").render(study=study, groups=GROUPS, labels=labels, plot=plot)
    return encodable(page).encode()
