"""A question asks for the maker, and a record says "built by". Each line of synonyms.txt is one such family."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hopscout.words import Words, folded

_INFLECTION = re.compile(r"(?<=\w{3})(?:(?<=([gmnpt]))\1(?:ing|ed)|ies|ied|ing|ed|es|e|(?<!s)s|y)$")
# A record gives a number or an amount, and leaves out the word for it.
_IMPLYING = re.compile(
    r"(?P<phone>\+\d[\d ()-]{7}|\b(?:0\d{2,4} \d{3}|\d{3}[ -]\d{3}[ -]\d{4}\b))|(?P<price>[$€£] ?\d)|(?P<email>@\w)"
)


def uninflected(word: str) -> str:
    return _INFLECTION.sub("", word)


def synonyms(word: str) -> frozenset[str]:
    """Uninflected."""
    return _families().get(uninflected(word), frozenset())


def implied(passage: Words) -> Iterator[tuple[int, str]]:
    """Words that the passage might as well have, each with its place."""
    place, read = 0, 0
    for match in _IMPLYING.finditer(passage.text):
        place, read = place + len(folded(passage.text[read : match.start()])), match.start()
        yield place, str(match.lastgroup)


@cache
def _families() -> dict[str, frozenset[str]]:
    families: dict[str, frozenset[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        family = frozenset(map(uninflected, line.split()))
        families |= {word: family | families.get(word, family) for word in family}
    return families
