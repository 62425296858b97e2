"""The names, codes, dates and numbers in a text, and the words around one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

_CODE_START = r"[A-Za-z]{1,12}[-_/]?\d{2,}"
_CAPITALISED = rf"(?!{_CODE_START})" + r"\p{Lu}[\p{L}\p{M}]+(?:[-'’]\p{Lu}[\p{L}\p{M}]+|-\p{Ll}+)*"
_JOINER = r"(?:of(?: the)?|de|del|der|di|da|du|la|le|van|von|bin|al|\p{Lu}\.)"
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]"
_SPACED = rf"[[\w\p{{M}}]--{_UNSPACED}]"
_TERM = regex.compile(
    rf"(?V1)(?<!{_SPACED})(?:"
    rf"(?P<value>\d{{1,2}} {_MONTH},? \d{{4}}|{_MONTH} \d{{1,2}}, \d{{4}}|\d{{4}}-\d\d-\d\d|\d+(?:[.,]\d+)+)"
    rf"|(?P<code>(?a:[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+|{_CODE_START}(?:[-_/]?[A-Za-z\d]+)*+))"
    rf"|(?P<name>{_CAPITALISED}(?: (?:{_JOINER} )*{_CAPITALISED})*|(?<=[《「『])[^》」』\n]{{2,20}}(?=[》」』]))"
    r"|(?P<value>\d{2,})"
    rf")(?!{_SPACED})"
)
_WORD = regex.compile(rf"(?V1){_SPACED}+|{_UNSPACED}")
# A full stop after an initial or a short title, as in "Dr. J. Lind", ends no sentence.
_SENTENCE_END = regex.compile(r"(?<!\b\p{Lu}\p{Ll}?)[.!?][\"”’)]*\s+|[。！？]|\n\s*\n|\n(?=\s*[-*|#\p{Lu}])")
_LEADING_WORD = re.compile(r"(?:The|An|In|On|At|By|For|From|To|With|After|Before|When|While|His|Her|Its|Dear) ")
# What stands beside a part of a longer name: "Extra-Terrestrial", "Quan'an", "Charles V", "Dr. Lind", "ABS- CBN".
_GLUED_BEFORE = regex.compile(r"(?<=\w[-'’] ?|\p{Lu}\.|\b\p{Lu} )")
_GLUED_AFTER = regex.compile(r" ?[-–] ?\p{Lu}|-\w|['’](?!s\b)\w| ?['’]s \p{Lu}| (?:al-|\p{Lu}\b)|(?<=\b\p{Lu}\p{Ll})\.")
_LONGEST_TERM = 80


@dataclass(frozen=True)
class Term:
    source: str
    start: int
    end: int
    links: bool  # a name or a code may lead to another document; a date or a number can only be an answer

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def around(self, before: int, after: int) -> tuple[int, int]:
        """The span of it and of up to so many words on each side, within its sentence."""
        reach = max(0, self.start - 600)
        first = max((end.end() for end in _SENTENCE_END.finditer(self.source, reach, self.start)), default=reach)
        closing = _SENTENCE_END.search(self.source, self.end, self.end + 600)
        left = list(_WORD.finditer(self.source, first, self.start))[-before:]
        right = list(_WORD.finditer(self.source, self.end, closing.start() if closing else self.end + 600))[:after]
        return left[0].start() if left else self.start, right[-1].end() if right else self.end


def terms_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Term]:
    openings = {start, *(found.end() for found in _SENTENCE_END.finditer(text, start, end))}
    for found in _TERM.finditer(text, start, end):
        first = found.start()
        if found["name"] and (leading := _LEADING_WORD.match(found[0])):
            first += leading.end()
        elif found["name"] and first in openings and " " not in found[0]:
            continue  # any word has a capital there
        is_part = found["name"] and (_GLUED_BEFORE.match(text, first) or _GLUED_AFTER.match(text, found.end()))
        if not is_part and found.end() - first <= _LONGEST_TERM and not re.fullmatch(_MONTH, found[0]):
            yield Term(text, first, found.end(), links=not found["value"])
