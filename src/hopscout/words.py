"""A text as a row of words, in any letter case and script."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

Run = tuple[int, int]  # words from the first to before the second

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not mark their words, or not reliably.
_UNSPACED_RANGES = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
UNSPACED = re.compile(f"[{_UNSPACED_RANGES}]")
_LETTER = rf"[^\W_{_UNSPACED_RANGES}]"
_MARK = "[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff]"  # part of a word, though \w says not
_WORD = re.compile(f"{_LETTER}+(?:{_MARK}+{_LETTER}*)*|{UNSPACED.pattern}")
_ASCII_WORD = re.compile("[A-Za-z0-9]+")  # the same, and quicker
_ACCENT = re.compile("[\u0300-\u036f\\s]")
_PAUSE = re.compile(r'[\n,;:!?()\[\]"“”«»|，。、；：！？（）「」]')
_FULL_STOP = re.compile(r"[.!?][\"'”’)]*\s|[\n。！？]")
_GLUE = frozenset("-_./@#:+,")
_STEM_LETTERS = 5
# Small words that may stand inside a name.
JOINERS = frozenset("of the and de la le du da di del der den van von y al el bin ibn in on at to for a an v s".split())
FUNCTION_WORDS = JOINERS | frozenset(
    "about after all also although any are as be because been before between both but by can could did do does "
    "during each either from had has have he her here his how however i if into is it its many more most much "
    "my no not one or other our she since so some such than that their them then there these they this those "
    "though through under until was we were what when where whether which while who whom whose why will with "
    "would you your".split()
)


def folded(text: str) -> list[str]:
    """The words of a text, without case or accents."""
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else [_fold(word) for word in _WORD.findall(text)]


def spaced(words: list[str]) -> str:
    """A form in which `in` finds whole words in order."""
    return f" {' '.join(words)} "


def stem(word: str) -> str:
    """Crude, but the same in any language: "directed" meets "director". A number stays whole."""
    return word[:_STEM_LETTERS].removesuffix("s") if word.isalpha() else word


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold())) or word


class Words:
    def __init__(self, text: str) -> None:
        self.text = text
        self._pattern = _ASCII_WORD if text.isascii() else _WORD
        self.folded = folded(text)
        self.spaced = spaced(self.folded)

    def __len__(self) -> int:
        return len(self.folded)

    @cached_property
    def written(self) -> list[str]:
        return self._pattern.findall(self.text)

    @cached_property
    def gaps(self) -> list[str]:
        """What stands before each word, and after the last. A text begins and ends as a line does."""
        return ["\n", *self._pattern.split(self.text)[1:-1], "\n"]

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(self.folded) - FUNCTION_WORDS

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(stem, self.content))

    @cached_property
    def has_case(self) -> bool:
        return self.text not in (self.text.lower(), self.text.upper())

    def slice(self, run: Run) -> str:
        first, end = run
        return self.written[first] + "".join(self.gaps[at] + self.written[at] for at in range(first + 1, end))

    def key(self, run: Run) -> str:
        return spaced(self.folded[run[0] : run[1]])

    def find(self, key: str) -> Run | None:
        if (at := self.spaced.find(key)) < 0:
            return None
        first = self.spaced.count(" ", 0, at)
        return first, first + key.count(" ") - 1

    def is_glued(self, before: int) -> bool:
        """As the parts of a code or an address are."""
        return self.gaps[before] in _GLUE

    def starts_sentence(self, at: int) -> bool:
        if (gap := self.gaps[at]) == " ":
            return False
        after_initial = gap == ". " and len(self.folded[at - 1]) <= 2 and self.folded[at - 1].isalpha()
        return bool(_FULL_STOP.search(gap)) and not after_initial

    def pauses(self, before: int) -> bool:
        gap = self.gaps[before]
        return gap != " " and not self.is_glued(before) and (bool(_PAUSE.search(gap)) or self.starts_sentence(before))

    def is_capitalised(self, at: int) -> bool:
        return self.has_case and self.written[at][0].isupper()

    def is_unspaced(self, at: int) -> bool:
        return not self.folded[at].isascii() and bool(UNSPACED.match(self.written[at]))

    def sentences(self) -> Iterator[Run]:
        starts = [at for at in range(len(self)) if self.gaps[at] != " " and self.starts_sentence(at)]
        return zip(starts, [*starts[1:], len(self)], strict=False)
