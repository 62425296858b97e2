"""The question's words as scout's network sees them: what each is like, and where the passages have it."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hopscout.policies.scout.synonyms import implied, synonyms, uninflected
from hopscout.tools.asked import RARE, Asked
from hopscout.tools.crux import crux
from hopscout.words import FUNCTION_WORDS, Run, Words, folded, stem

SIDES = 2  # before a lead, and after it
_SUFFIXES = re.compile(r"(?<=\w{3})(?:ation|ion|ment|ance|ing|ed|ee|er|or|al|ly|ie|y|e)*s?$")
_SAME_ROOT, _SAME_STEM, _ABBREVIATED, _SYNONYM = 0.8, 0.6, 0.5, 0.55
_NEAR = 10  # words


class _Traits(NamedTuple):
    """Each is about 0 to 1. The anchor is the question's rarest phrase, which most chains start from."""

    exists: float
    rarity: float
    commonness: float
    rare: float
    unknown: float
    word: float
    code: float
    length: float
    verb: float
    early: float
    late: float
    place: float
    near_anchor: float
    before_anchor: float
    in_anchor: float
    in_crux: float
    asked_for: float  # as "county" is in "which county"
    relates: float  # as "maker" does in "the maker of"
    definite: float


TERM_WIDTH = len(_Traits._fields)


class Terms:
    def __init__(self, asked: Asked) -> None:
        self._asked = asked
        # A word that no chunk holds may still be there in another form.
        self._runs = {key: run for key, run in asked.phrases.items() if asked.counts.get(key) or key[1:-1].isalpha()}
        self._exact = [(term, key) for term, key in enumerate(self._runs) if not key[1:-1].isalpha()]
        self._words = {key[1:-1]: term for term, key in enumerate(self._runs) if key[1:-1].isalpha()}
        self._synonyms = {word: synonyms(word) for word in self._words}
        self._by_initial: dict[str, list[str]] = {}
        for word, others in self._synonyms.items():
            for initial in sorted({each[:3] for each in (word, *others)}):
                self._by_initial.setdefault(initial, []).append(word)
        self._matches: dict[str, list[tuple[int, float]]] = {}

    def __len__(self) -> int:
        return len(self._runs)

    def traits(self) -> NDArray[np.float32]:
        asked, words = self._asked, self._asked.words
        known = [key for key in self._runs if asked.counts.get(key)]
        anchor = self._runs[min(known, key=asked.counts.__getitem__)] if known else (0, 0)
        in_crux = set(folded(crux(words.text, words.text)))

        def described(key: str, first: int, end: int) -> _Traits:
            holders, before = asked.counts.get(key, 0), words.folded[max(0, first - 2) : first]
            return _Traits(
                exists=1,
                rarity=asked.rarity(max(1, holders)) / asked.rarity(0),
                commonness=math.log(1 + holders) / 5,
                rare=0 < holders <= min(RARE, 1 + asked.size // 4),
                unknown=not holders,
                word=end - first == 1,
                code=first in words.code_at or key[1].isdigit(),
                length=min(len(key), 16) / 10,
                verb=key.endswith(("ed ", "ing ")),
                early=0.7**first,
                late=0.6 ** (len(words) - end),
                place=first / len(words),
                near_anchor=0.8 ** max(0, anchor[0] - end, first - anchor[1]),
                before_anchor=end <= anchor[0],
                in_anchor=first < anchor[1] and anchor[0] < end,
                in_crux=in_crux.issuperset(key.split()),
                asked_for=not {"which", "what", "how", "whose"}.isdisjoint(before),
                relates=not {"of", "for", "s", "by", "who", "that"}.isdisjoint(words.folded[end : end + 1]),
                definite=not {"the", "s"}.isdisjoint(before[-1:]),
            )

        return np.array([described(key, *run) for key, run in self._runs.items()], np.float32).reshape(-1, TERM_WIDTH)

    def found_in(self, passage: Words) -> "Found":
        places = [
            (at, *match)
            for at, word in (*enumerate(passage.folded), *implied(passage))
            if word[:3] in self._by_initial
            for match in self._matching(word)
        ]
        places += [(run[0], term, 1.0) for term, key in self._exact if (run := passage.find(key))]
        return Found(places, len(self))

    def _matching(self, word: str) -> list[tuple[int, float]]:
        if word not in self._matches:
            likeness = ((self._words[asked], self._likeness(word, asked)) for asked in self._by_initial[word[:3]])
            self._matches[word] = [(term, strength) for term, strength in likeness if strength]
        return self._matches[word]

    def _likeness(self, word: str, asked: str) -> float:
        if word == asked:
            return 1
        if word in FUNCTION_WORDS:
            return 0
        if _SUFFIXES.sub("", word) == _SUFFIXES.sub("", asked):
            return _SAME_ROOT
        if stem(word) == stem(asked):
            return _SAME_STEM
        if uninflected(word) in self._synonyms[asked]:
            return _SYNONYM
        return _ABBREVIATED * (word[:3] == asked[:3] and asked.startswith(word))


class Found:
    """The terms that one passage has: each with its place there, and how surely it is the same word."""

    def __init__(self, places: list[tuple[int, int, float]], terms: int) -> None:
        self._places = places
        self.held = [0.0] * terms
        for _, term, strength in places:
            self.held[term] = max(self.held[term], strength)

    def around(self, lead: Run | None) -> list[list[float]]:
        """How closely each term stands before the lead, and after it."""
        sides = [[0.0] * len(self.held) for _ in range(SIDES)]
        if lead is None:
            return sides
        for at, term, strength in self._places:
            if 0 <= (apart := max(lead[0] - at - 1, at - lead[1])) < _NEAR:
                side = sides[at > lead[0]]
                side[term] = max(side[term], strength * 3 / (3 + apart))
        return sides
