"""Picks out of a text the phrases that may name something: the store then says which are rare."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import dropwhile, groupby

_TOKEN = re.compile(r"\w+(?:[-'’./@&+]\w+)*|[^\w\s]|\n")
_WORD = re.compile(r"\w+")
_ACCENT = re.compile("[\u0300-\u036f]")
_QUOTED = re.compile(r'["“«„]([^"“”«»„\n]{3,80})["”»“]')
_POSSESSIVE = re.compile(r"['’]s$")
_LONGEST_NAME = 8  # words
_STEM_LETTERS = 5
# Small words that may stand inside a name.
_JOINERS = frozenset(
    "of the and de la le du da di del der den van von y al el bin ibn in on at to for a an & .".split()
)
FUNCTION_WORDS = _JOINERS | frozenset(
    "about after all also although any are as be because been before between both but by can could did do does "
    "during each either from had has have he her here his how however i if into is it its many more most much "
    "my no not one or other our she since so some such than that their them then there these they this those "
    "though through under until was we were what when where whether which while who whom whose why will with "
    "would you your s".split()
)


def words(text: str) -> tuple[str, ...]:
    """Without case or accents."""
    return tuple(_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))))


def content_words(text: str) -> set[str]:
    return set(words(text)) - FUNCTION_WORDS


def stems(text: str) -> set[str]:
    """Crude, but the same in any language: "directed" meets "director"."""
    return {word[:_STEM_LETTERS] for word in content_words(text)}


def spaced(text: str) -> str:
    """A form in which `in` finds whole words in order."""
    return f" {' '.join(words(text))} "


def phrases(text: str) -> list[str]:
    """Names, quoted titles, codes and addresses, in the order in which they appear."""
    tokens = [_POSSESSIVE.sub("", token) for token in _TOKEN.findall(text)]
    found = [*_names(tokens), *_QUOTED.findall(text), *filter(is_code, tokens)]
    unique = {words(phrase): phrase for phrase in reversed(found) if len(phrase) > 2 and content_words(phrase)}
    return sorted(unique.values(), key=lambda phrase: text.find(phrase.split()[0]))


def is_code(token: str) -> bool:
    """An order number, a product code or a mail address. A year or a small number is not one."""
    digits = sum(map(str.isdigit, token))
    return "@" in token or "_" in token or (digits >= 2 and len(token) >= 5) or (digits >= 1 and token[0].isalpha())


def _names(tokens: list[str]) -> Iterator[str]:
    """Each run of capitalised words, and each way of reading it with or without its joining words."""
    for run in _runs(tokens):
        parts = [(capital, list(group)) for capital, group in groupby(run, key=_is_capitalised)]
        starts = [index for index, (capital, _) in enumerate(parts) if capital]
        for first in starts:
            for last in (index for index in starts if index >= first):
                name = [token for _, group in parts[first : last + 1] for token in group]
                if len(name) > _LONGEST_NAME:
                    break
                yield _spell(name)
                # A sentence's first word or a rank is capitalised too: "Captain Ines Holm".
                if len(name) > 2 or name[0].casefold() in FUNCTION_WORDS:
                    yield _spell(list(dropwhile(_JOINERS.__contains__, name[1:])))


def _runs(tokens: list[str]) -> Iterator[list[str]]:
    run: list[str] = []
    for token in tokens:
        after_initial = bool(run) and len(run[-1]) <= 2
        if _is_capitalised(token) or (run and token in _JOINERS and (token != "." or after_initial)):
            run.append(token)
        elif run:
            yield run
            run = []
    yield run


def _is_capitalised(token: str) -> bool:
    return token[0].isupper() or (token[0].isalpha() and any(map(str.isupper, token)))


def _spell(name: list[str]) -> str:
    return " ".join(name).replace(" .", ".")
