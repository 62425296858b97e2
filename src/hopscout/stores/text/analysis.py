"""How text is prepared for a keyword index, in both stores. Changing it changes the storage format."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from hopscout.filters import digest
from hopscout.patterns import GRAM, composed
from hopscout.records import Chunk
from hopscout.text import encodable
from hopscout.words import UNSPACED

_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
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
    return WORDS.analyze(searchable(text))


def unspaced_pairs(terms: Sequence[str]) -> list[tuple[str, str]]:
    """Neighbouring characters of an unspaced script are likely a word."""
    return list(dict.fromkeys(pair for pair in pairwise(terms) if all(map(UNSPACED.fullmatch, pair))))


def grams(literal: str) -> list[str]:
    return list(dict.fromkeys(literal[start : start + GRAM] for start in range(len(literal) - GRAM + 1)))


def name_key(name: str) -> str:
    return digest(*words(name))


def title_keys(chunk: Chunk) -> list[str]:
    """What other texts may call a document: "Terna (ferry)" is also "Terna"."""
    forms = {form for name in chunk.names for form in (name, _QUALIFIER.sub("", name))}
    return [name_key(form) for form in forms if words(form)]


def place(chunk: Chunk) -> str:
    """Sorts by document id and offset, since no id holds a control character."""
    return f"{chunk.doc_id}\x01{chunk.ordinal:09}"


def grep_text(chunk: Chunk) -> str:
    """What a chunk's trigrams are taken from: all that a match which starts in it can hold."""
    return "".join(map(composed, (chunk.text, *chunk.tail))).casefold()
