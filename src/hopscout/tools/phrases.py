"""The phrases of a text that may lead somewhere. Their rarity in scope, not a capital, says which of them do."""

from collections.abc import Iterator

from hopscout.tools.marks import Marked, is_of_a_date
from hopscout.words import FUNCTION_WORDS, JOINERS, Run, Words

_MOST_PHRASES = 160
_MOST_TITLES = 400
_LONGEST_TITLE = 8  # words
_SERIAL_LENGTH = 4  # digits: a number this long may be quoted without the rest of its code


def phrases(words: Marked) -> dict[str, Run]:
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


def promise(words: Marked, run: Run) -> float:
    """A first guess, from its looks alone, that a phrase names something."""
    first, last = run[0], run[1] - 1
    if code := words.code_at.get(first) or words.code_at.get(last):
        return 2.0 if first <= code.run[0] and code.run[1] <= run[1] else 1.2
    if words.is_capitalised(first) and (words.is_capitalised(last) or words.folded[last].isdigit()):
        return 1.6
    if last == first:
        return 0.6
    return 1.2 if words.is_glued(last) else 0.8  # as in "billing-api"


def _runs(words: Marked) -> Iterator[Run]:
    last: int | None = None  # the word before, if nothing but joiners has come since
    glued_from = 0
    for at, word in enumerate(words.folded):
        if code := words.code_at.get(at):
            # Most of its parts are shared by every code of its kind, and would only lead astray.
            last, glued_from = None, at + 1
            if at == code.run[0]:
                yield code.run
            if words.gaps[at] == "@" and at > code.run[0]:
                yield code.run[0], at  # a name or a handle
            if len(word) >= _SERIAL_LENGTH and not word.isalpha() and (at == code.run[1] - 1 or not is_of_a_date(word)):
                yield at, at + 1
            continue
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
