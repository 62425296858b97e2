"""Labelled questions, whichever files they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hopscout.analysis import words

SYNTHESIS_RECORD = "synthesis.json"


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    gold: frozenset[str]
    grades: Mapping[str, int] = field(default_factory=dict)  # a gold document that is not here has grade 1
    answer: str | None = None
    answer_documents: frozenset[str] = frozenset()  # where the labels say which documents hold the answer
    easy: bool = False


@dataclass(frozen=True)
class Dataset:
    name: str
    corpus: Path
    questions: list[Question]  # those with a relevant document, in the order of their file
    texts: Mapping[str, str] | None = None  # the documents by id, where `corpus` is no file of them
    collection: str | None = None  # the one that `synth` made the questions from
    notes: tuple[str, ...] = ()  # what a reader of the scores must know


def holds(text: str, phrase: str) -> bool:
    """Whole words in order, whatever their case, accents, endings and the punctuation between them."""
    wanted = words(phrase)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(words(text))} "
