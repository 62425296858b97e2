"""The phrases of a text that may lead somewhere. Their rarity in scope, not a capital, says which of them do."""

import re
from collections.abc import Iterator

from hopscout.words import FUNCTION_WORDS, JOINERS, Run, Words

_MOST_PHRASES = 160
_MOST_TITLES = 400
_LONGEST_TITLE = 8  # words
_YEAR_OR_DAY = re.compile(r"(19|20)\d\d|\d\d?(st|nd|rd|th)?")
_AMOUNT = re.compile(r"\d{1,3}(,\d{3})+(\.\d\d)?|\d+\.\d\d")
_CALENDAR = frozenset(
    "january february march april may june july august september october november december jan feb mar apr jun jul "
    "aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday".split()
)


def phrases(words: Words) -> dict[str, Run]:
    """By their keys: words, pairs of words, and whole codes. If there are too many, those most like names."""
    found: dict[str, Run] = {}
    for run in sorted(_runs(words), key=lambda run: -promise(words, run)):
        found.setdefault(words.key(run), run)
    return dict(list(found.items())[:_MOST_PHRASES])


def titles(words: Words) -> list[str]:
    """Every run of words that could be a document's title."""
    runs = []
    for first in range(len(words)):
        if words.is_capitalised(first) or not words.has_case or words.folded[first].isdigit():
            for end in range(first + 1, min(first + _LONGEST_TITLE, len(words)) + 1):
                if not FUNCTION_WORDS.issuperset(words.folded[first:end]):
                    runs.append((first, end))
                if words.starts_sentence(end):
                    break
    runs.sort(key=lambda run: run[1] - run[0])
    return list(dict.fromkeys(map(words.slice, runs)))[:_MOST_TITLES]


def promise(words: Words, run: Run) -> float:
    """A first guess, from its looks alone, that a phrase names something."""
    if is_code(words, run):
        return 2.0
    if words.is_capitalised(run[0]) and words.is_capitalised(run[1] - 1):
        return 1.6
    return 0.8 if run[1] - run[0] > 1 else 0.6


def is_code(words: Words, run: Run) -> bool:
    """An order number, a citation, a product code or a mail address. A date or a small number is not one."""
    text = words.slice(run)
    if text.isalpha() or is_date(words, run) or _AMOUNT.fullmatch(text) or words.gaps[run[0]] == ",":
        return False
    digits = sum(map(str.isdigit, text))
    if " " in text:
        return digits >= 3 and not any(is_date(words, (at, at + 1)) and len(words.folded[at]) > 2 for at in range(*run))
    return "@" in text or "_" in text or digits >= 3 or (digits >= 1 and text[0].isalpha())


def is_date(words: Words, run: Run) -> bool:
    """Or a part of one, or a small number."""
    return all(word in _CALENDAR or _YEAR_OR_DAY.fullmatch(word) for word in words.folded[run[0] : run[1]])


def exits(passage: Words, known: frozenset[str]) -> tuple[int, int]:
    """How many codes, and how many capitalised words, it has that are not known. A record with none is a dead end."""
    fresh = {word: at for at, word in enumerate(passage.folded) if word not in known and word not in _CALENDAR}
    codes = sum(is_code(passage, (at, at + 1)) for word, at in fresh.items() if not word.isalpha())
    names = sum(passage.is_capitalised(at) and not passage.starts_sentence(at) for at in fresh.values())
    return codes + passage.text.count("@"), names


def _runs(words: Words) -> Iterator[Run]:
    last: int | None = None  # the word before, if nothing but joiners has come since
    glued_from = 0
    for at, word in enumerate(words.folded):
        if words.pauses(at):
            last = None
        if not words.is_glued(at):
            glued_from = at
        elif not words.is_glued(at + 1):
            yield glued_from, at + 1
        if word not in FUNCTION_WORDS:
            if len(word) > 1 and not words.is_unspaced(at):
                yield at, at + 1
            if last is not None and at - last <= 3:
                yield last, at + 1
            last = at
        elif word not in JOINERS:
            last = None
