"""The question sets: which are trained on, which are measured, and what counts as gold."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
MEASURED = 100  # a public set's first questions are never trained on
# A set is measured with weights that saw no corpus of its fold. The guidebook began as a copy of the handbook.
FOLDS = (
    ("hotpotqa", "cuad", "scifact", "manual", "financebench"),
    ("2wiki", "multihop_rag", "stard_zh", "eips", "rust-rfcs"),
    ("musique", "guidebook", "staff-handbook", "locomo"),
)
# How many questions of each are trained on, at most.
TRAINED = {
    "hotpotqa": 200,
    "2wiki": 200,
    "musique": 300,
    "multihop_rag": 200,
    "cuad": 200,
    "scifact": 150,
    "stard_zh": 200,
    "eips": 200,
    "guidebook": 200,
    "manual": 200,
}

Fact = tuple[tuple[str, str], ...]  # alternatives: a document, and a quote from it or "" for any of it


@dataclass(frozen=True)
class Question:
    text: str
    gold: tuple[Fact, ...]
    kind: str = ""
    previous: str | None = None

    @property
    def documents(self) -> frozenset[str]:
        return frozenset(doc_id for fact in self.gold for doc_id, _ in fact)

    def facts_in(self, doc_id: str, text: str) -> set[int]:
        text = " ".join(text.split()) if doc_id in self.documents else ""
        return {n for n, fact in enumerate(self.gold) if any(doc == doc_id and quote in text for doc, quote in fact)}


@dataclass(frozen=True)
class QuestionSet:
    name: str
    corpus: Path  # what to ingest
    measured: list[Question]
    trained: list[Question]


def fold_of(name: str) -> int:
    return next(number for number, names in enumerate(FOLDS) if name in names)


def read_set(name: str, folders: list[Path]) -> QuestionSet:
    """From the first of the folders that has one of that name."""
    folder = next((each / name for each in folders if (each / name).is_dir()), None)
    if folder is None:
        raise SystemExit(f"There is no folder {name} in {', '.join(map(str, folders))}")
    ours = _lines(path) if (path := HERE / "questions" / f"{name}.jsonl").exists() else []
    random.Random(0).shuffle(ours)
    if (folder / "corpus.jsonl").exists():
        public = _beir(folder)
        chains = [Question(row["text"], _whole(row["gold"])) for row in ours if len(row["gold"]) > 1]
        corpus, measured, trained = folder / "corpus.jsonl", public[:MEASURED], public[MEASURED:] + chains
    elif ours:
        trained = [Question(row["text"], _quoted(row["gold"], folder / "in"), row["kind"]) for row in ours]
        corpus, measured = folder / "in", trained
    else:
        corpus, measured, trained = folder / "in", list(map(_with_quotes, _lines(folder / "questions.jsonl"))), []
    return QuestionSet(name, corpus, measured, trained[: TRAINED.get(name, 0)])


def _lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _whole(doc_ids: list[str]) -> tuple[Fact, ...]:
    return tuple(((doc_id, ""),) for doc_id in doc_ids)


def _beir(folder: Path) -> list[Question]:
    gold: dict[str, list[str]] = {}
    for line in (folder / "qrels.tsv").read_text().splitlines()[1:]:
        question, doc_id, grade = line.split("\t")
        if int(grade) > 0:
            gold.setdefault(question, []).append(doc_id)
    return [Question(row["text"], _whole(gold[row["_id"]])) for row in _lines(folder / "queries.jsonl")]


def _quoted(gold: list, files: Path) -> tuple[Fact, ...]:
    """Our own questions hold offsets, so that no outside text is in this repository."""
    return tuple(
        tuple((doc, " ".join((files / doc).read_text()[start:end].split())) for doc, start, end in fact)
        for fact in gold
    )


def _with_quotes(row: dict) -> Question:
    gold = tuple(tuple((each["doc"], " ".join(each["quote"].split())) for each in fact) for fact in row["gold"])
    return Question(row["query"], gold, row["kind"], row.get("previous"))
