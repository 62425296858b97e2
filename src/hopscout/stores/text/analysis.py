"""The fields of a chunk in a keyword index, in both stores. Changing it changes the storage format."""

import re

from hopscout.analysis import words
from hopscout.filters import digest
from hopscout.patterns import GRAM, composed
from hopscout.records import Chunk

_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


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
