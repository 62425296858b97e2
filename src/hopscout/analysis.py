"""Cuts text into the terms that keyword search matches. Changing it changes the storage format."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from hopscout.text import encodable

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not mark their words, or not reliably.
UNSPACED_RANGES = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
UNSPACED = re.compile(f"[{UNSPACED_RANGES}]")
WORDS = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(256))
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)


def searchable(text: str) -> str:
    """Folds case and width, and makes each character of an unspaced script a word."""
    return UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", encodable(text)).casefold())


def words(text: str) -> list[str]:
    """A term for each word, in order. Queries and phrases are made of these."""
    return WORDS.analyze(searchable(text))


def indexed_words(text: str) -> list[str]:
    """The terms that a passage is found by: its `words`, and after them any other forms of those."""
    return words(text)


def unspaced_pairs(terms: Sequence[str]) -> list[tuple[str, str]]:
    """Neighbouring characters of an unspaced script are likely a word."""
    return list(dict.fromkeys(pair for pair in pairwise(terms) if all(map(UNSPACED.fullmatch, pair))))
