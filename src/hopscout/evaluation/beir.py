"""Reads a folder in BEIR's layout: corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv."""

from dataclasses import dataclass
from pathlib import Path

from hopscout.errors import InvalidInput
from hopscout.evaluation.qrels import parse_qrels, relevant
from hopscout.ingest.readers import json_object, numbered_lines, read_text
from hopscout.settings import Limits

_QRELS = ("qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv", "qrels/train.tsv")


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    gold: frozenset[str]


@dataclass(frozen=True)
class Dataset:
    name: str
    corpus: Path
    questions: list[Question]  # those with a relevant document, in the order of their file


def read_dataset(folder: Path, limits: Limits) -> Dataset:
    qrels = next((folder / name for name in _QRELS if (folder / name).is_file()), folder / _QRELS[0])
    for path in (folder / "corpus.jsonl", folder / "queries.jsonl", qrels):
        if not path.is_file():
            raise InvalidInput(f"{folder} is not a BEIR folder: {path.name} is missing")
    gold = relevant(parse_qrels(str(qrels), _lines(qrels, limits)))
    queries = _read_queries(folder / "queries.jsonl", limits)
    questions = [Question(id, text, gold[id]) for id, text in queries.items() if id in gold]
    if not questions:
        raise InvalidInput(f"No question in {folder / 'queries.jsonl'} has a relevant document in {qrels}")
    return Dataset(folder.resolve().name, folder / "corpus.jsonl", questions)


def _lines(path: Path, limits: Limits) -> list[tuple[int, str]]:
    try:
        return list(numbered_lines(read_text(path, limits)))
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from None


def _read_queries(path: Path, limits: Limits) -> dict[str, str]:
    queries = {}
    for number, line in _lines(path, limits):
        try:
            record = json_object(line)
            query_id, text = record.get("_id", record.get("id")), record.get("text")
            if query_id is None or not isinstance(text, str) or not text.strip():
                raise InvalidInput('A question needs an "_id" and a "text"')
        except InvalidInput as error:
            raise InvalidInput(f"{path}, line {number}: {error}") from None
        queries[str(query_id)] = text
    return queries
