"""The codes and names in a text. Codes come in kinds, which tell an order from a ticket without knowing either."""

import re
from functools import cached_property
from typing import NamedTuple

from hopscout.words import FUNCTION_WORDS, Run, Words

ADDRESS = "@"
_CITATION = "cited"
_YEAR_OR_DAY = re.compile(r"(1[5-9]|20)\d\d|\d\d?(st|nd|rd|th)?")
_QUANTITY_OR_TIME = re.compile(
    r"\d{1,3}(,\d{3})*(\.\d+)?(k?[gm]|[cm]m|ml|lbs?|ft)?"
    r"|\d+\.\d\d|\d+(s|st|nd|rd|th)|\d{1,3}-[^\W\d]{3,}.*|\d{4}-\d\d-\d\d[Tt].*"
)
_HASH = re.compile(r"[0-9a-f]{7,}")
_SERIES = re.compile(r"[^\W\d]{2,}")
_SHAPES = str.maketrans("012345678bcdefghijklmnopqrstuvwxyz", "9" * 9 + "a" * 25, " ")
# A volume, an abbreviation and a page: "412 F.3d 118", "[2019] EWCA Civ 12".
_CITED = re.compile(r"\d+[\])]? (?:[^\W\d_]{1,6}(?:\. ?| )|\d(?:d|th|nd|rd) ){1,4}\d+(?!\w|[-./,:]\d)")
_CALENDAR = frozenset(
    "january february march april may june july august september october november december jan feb mar apr jun jul "
    "aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday".split()
)


class Code(NamedTuple):
    """An order number, a citation, a product code or a mail address. A date or a quantity is not one."""

    run: Run
    key: str
    shape: str  # "aa9999"
    series: str  # the letters that it starts with, or else its shape

    def kinship(self, other: "Code") -> float:
        return 0 if self.key == other.key else 1 if self.series == other.series else 0.5 * (self.shape == other.shape)


class Marked(Words):
    @cached_property
    def codes(self) -> list[Code]:
        codes, end = [], 0
        for at in [at for at, word in enumerate(self.folded) if not word.isalpha() or self.gaps[at] in ("@", "_")]:
            if at >= end and not self.is_unspaced(at):
                cited = self._citation_from(at)
                run = _, end = cited or self._glued_around(at)
                if cited or self._is_code(run):
                    codes.append(self._code(run, bool(cited)))
        return codes

    @cached_property
    def code_at(self) -> dict[int, Code]:
        """By the place of each of its words."""
        return {at: code for code in self.codes for at in range(*code.run)}

    @cached_property
    def names(self) -> list[int]:
        """The places of capitalised words that start no sentence."""
        capitals = [at for at, word in enumerate(self.written) if word[0].isupper()] if self.has_case else []
        return [
            at
            for at in capitals
            if at not in self.code_at and self.folded[at] not in _CALENDAR and not self.starts_sentence(at)
        ]

    def is_date(self, run: Run) -> bool:
        """Or a part of one, or a small number."""
        return run[0] not in self.code_at and all(map(is_of_a_date, self.folded[run[0] : run[1]]))

    def _glued_around(self, at: int) -> Run:
        first, end = at, at + 1
        while self._joins(first):
            first -= 1
        while self._joins(end):
            end += 1
        return first, end

    def _joins(self, before: int) -> bool:
        """A comma or a colon parts a list or a label from a code, and joins only an amount or a time."""
        if not self.is_glued(before) or self.is_unspaced(before - 1) or self.is_unspaced(before):
            return False
        left, right = self.folded[before - 1 : before + 1]
        if self.gaps[before] == ",":
            return left.isdigit() and right.isdigit() and len(right) == 3
        return self.gaps[before] != ":" or (left[-1].isdigit() and right[0].isdigit())

    def _citation_from(self, at: int) -> Run | None:
        ahead = self.folded[at + 2 : at + 6]
        if not self.folded[at].isdigit() or self.is_glued(at) or not any(map(str.isdigit, ahead)):
            return None
        if not (cited := _CITED.match(self.slice((at, min(len(self), at + 7))))):
            return None
        end = at + len(Words(cited[0]))
        middle = self.folded[at + 1 : end - 1]
        if any(word in _CALENDAR or (len(word) > 1 and word in FUNCTION_WORDS) for word in middle):
            return None
        return (at, end) if "." in cited[0] or not cited[0].islower() or len(self.folded[at]) == 4 else None

    def _is_code(self, run: Run) -> bool:
        if all(map(is_of_a_date, self.folded[run[0] : run[1]])):
            return False
        if _QUANTITY_OR_TIME.fullmatch(text := self.slice(run)):
            return False
        return "@" in text or "_" in text or sum(map(str.isdigit, text)) >= (1 if text[0].isalpha() else 3)

    def _code(self, run: Run, is_cited: bool) -> Code:
        key = self.key(run)
        if is_cited or "@" in self.gaps[run[0] + 1 : run[1]]:
            return Code(run, key, *[_CITATION if is_cited else ADDRESS] * 2)
        if _HASH.fullmatch(key, 1, len(key) - 1) and not key[1:-1].isdigit():
            return Code(run, key, *[f"hash{len(key)}"] * 2)
        shape, series = key.translate(_SHAPES), _SERIES.match(key, 1)
        return Code(run, key, shape, series[0] if series else shape)


def is_of_a_date(word: str) -> bool:
    return word in _CALENDAR or (not word.isalpha() and bool(_YEAR_OR_DAY.fullmatch(word)))
