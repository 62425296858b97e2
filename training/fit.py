"""Fits scout's forests, and writes them in the form that the package reads."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from hopscout.scout.weights import Table
from training.episodes import Examples


def _directions(rising: str, falling: str = "", free: str = "") -> dict[str, int]:
    """Where a feature can only help, or only harm, the model is held to that. So it cannot overrule the reranker."""
    return {name: sign for names, sign in ((rising, 1), (falling, -1), (free, 0)) for name in names.split()}


_MATCHING = "bm25 coverage coverage_gap window window_gap pairs heading_share closeness similarity similarity_gap "
_SCORES = _directions("score score_gap")
SEARCH = _directions(
    _MATCHING + "document_support title_gap title_named title_asked bm25_below_title adds_to_best field_named "
    "field_named_gap date date_gap",
    "keyword_rank dense_rank part_rank",
    "length greatest_coverage references",
)
HOP = _directions(
    _MATCHING + "by_reference by_title origin_probability origin_named probability_before question_coverage adds "
    "adds_gap lead_rarity lead_is_subject lead_context lead_context_gap similarity_within_lead bm25_within_lead",
    "lead_is_plain lead_is_part behind_same_lead distance",
    "by_document by_heading depth still_open names_settled lead_words lead_asked overlap length references",
)
_PROMISE = _directions("probability references", "place", "score coverage")
EVIDENCE = _directions(
    "first across within from_likely leads_across leads_to_new first_gap across_gap within_gap within_narrowed "
    "within_narrowed_gap",
    "",
    "leads_within settles is_followed showings promise likely_in_document",
)
CONFIDENCE = _directions(
    "best_score score_lead best_probability best_coverage best_window best_pairs best_title "
    "best_closeness best_similarity lists_agree",
    "unknown_share",
    "terms",
)
RELATED = _directions("best_score best_closeness best_window")
# The examples, the label, the features, and the number and depth of the trees.
MODELS = {
    "search_first": ("search", "gold", SEARCH, 150, 4),
    "search_second": ("search", "gold", SEARCH | _SCORES, 150, 4),
    "search_promise": ("search", "leads_on", _PROMISE | _directions("bm25 title_named", "", "terms"), 50, 3),
    "hop_first": ("hop", "gold", HOP, 150, 5),
    "hop_second": ("hop", "gold", HOP | _SCORES, 150, 4),
    "hop_promise": ("hop", "leads_on", _PROMISE | _directions("still_open", "", "depth by_document adds"), 50, 3),
    "evidence": ("evidence", "gold", EVIDENCE, 150, 4),
    "related": ("confidence", "related", RELATED, 80, 2),
    "confidence": ("confidence", "gold", CONFIDENCE, 120, 3),
}
# Features that a search may have to do without. Every tenth search is shown without each group.
_MAY_BE_ABSENT = (
    ("closeness", "best_closeness", "similarity", "similarity_gap", "similarity_within_lead", "best_similarity"),
    ("best_score", "score_lead"),
)


def fit_all(examples: Mapping[str, Examples], folder: Path) -> None:
    """`examples` is by set."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (kind, label, features, trees, depth) in MODELS.items():
        table = joined(table for each in examples.values() for table in each.get(kind, ()))
        rows = ~np.isnan(table[label]) & (~np.isnan(table["score"]) if name.endswith("second") else True)
        model = HistGradientBoostingClassifier(
            learning_rate=0.06,
            max_iter=trees,
            max_depth=depth,
            max_leaf_nodes=16,
            min_samples_leaf=40,
            l2_regularization=10,
            max_features=0.4,
            max_bins=63,
            monotonic_cst=list(features.values()),
            early_stopping=False,
            class_weight="balanced" if kind == "confidence" else None,
            random_state=0,
        ).fit(np.column_stack([table[each][rows] for each in features]), table[label][rows])
        (folder / f"{name}.json").write_text(
            json.dumps(exported(model, list(features), depth), separators=(",", ":")) + "\n"
        )


def joined(tables: Iterable[Table]) -> Table:
    thinned = [
        table
        | {
            name: table[name] * np.nan
            for n, group in enumerate(_MAY_BE_ABSENT)
            if at % 10 == n
            for name in group
            if name in table
        }
        for at, table in enumerate(tables)
    ]
    names = set.intersection(*map(set, thinned))
    return {name: np.concatenate([table[name] for table in thinned]).astype(float) for name in names}


def exported(model: HistGradientBoostingClassifier, features: list[str], depth: int) -> dict:
    """scikit-learn has no public way to read its trees."""
    stored = {name: [] for name in ("roots", "feature", "left", "right", "missing", "value")}
    for [tree] in model._predictors:
        stored["roots"].append(root := len(stored["value"]))
        for at, node in enumerate(tree.nodes):
            left, right = (at, at) if node["is_leaf"] else (int(node["left"]), int(node["right"]))
            stored["feature"].append(int(node["feature_idx"]))
            stored["left"].append(root + left)
            stored["right"].append(root + right)
            stored["missing"].append(root + (left if node["missing_go_to_left"] else right))
            stored["value"].append(round(min(1e9, float(node["value" if node["is_leaf"] else "num_threshold"])), 5))
    return {"features": features, "bias": round(float(model._baseline_prediction.item()), 5), "depth": depth, **stored}
