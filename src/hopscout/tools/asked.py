"""The parts of a question, each weighed by its rarity in scope, and how much of them a passage covers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hopscout.tools.marks import Marked
from hopscout.tools.phrases import phrases
from hopscout.words import Words, stem

EVERY_CHUNK = ""  # the phrase whose count is the size of the scope
RARE = 12  # chunks
CHANNELS = ("words", "pairs", "rare", "common", "outer", "inner")
_SAME_STEM = 0.7


@dataclass(frozen=True)
class Term:
    key: str
    holders: int
    stem: str | None  # of a single word

    @cached_property
    def kin(self) -> str:
        """What a passage holds if it has another form of the word."""
        if self.stem is None or not self.stem.isalpha():
            return self.key
        return f" {self.stem}" if len(self.stem) > 3 else f" {self.stem}{'' if self.key.endswith('s ') else 's'} "


class Asked:
    """Blind to letter case, so that a question typed in a hurry is the same question."""

    def __init__(self, question: str, counts: Mapping[str, int]) -> None:
        self.words = Marked(question.lower())
        self.counts = counts
        self.phrases = phrases(self.words)
        self.size = max(1, counts.get(EVERY_CHUNK, 1))
        terms = [
            Term(key, counts.get(key, 0), stem(key.strip()) if end - first == 1 else None)
            for key, (first, end) in self.phrases.items()
        ]
        self.terms = [term for term in terms if term.holders]
        rarest = min(self.terms, key=lambda term: term.holders, default=None)
        anchor = self.phrases[rarest.key][0] if rarest else 0
        rows = [self._channels(term, anchor) for term in self.terms]
        self.weights = np.array(rows, np.float32).reshape(-1, len(CHANNELS))
        self.weights /= np.maximum(self.weights.sum(axis=0), 1)
        single = [term for term in terms if term.stem is not None or any(map(str.isdigit, term.key))]
        unknown = sum(self.rarity(1) for term in single if not term.holders)
        self.unknown_share = unknown / max(1, sum(self.rarity(max(1, term.holders)) for term in single))

    def rarity(self, holders: int) -> float:
        return math.log((self.size + 1) / (holders + 0.5))

    def held_by(self, passage: Words) -> NDArray[np.float32]:
        """From 0 to 1 for each term."""
        held = [1 if term.key in passage.spaced else _SAME_STEM * (term.kin in passage.spaced) for term in self.terms]
        return np.array(held, np.float32)

    def _channels(self, term: Term, anchor: int) -> tuple[float, ...]:
        rarity, is_word = self.rarity(term.holders), term.stem is not None
        is_rare = term.holders <= min(RARE, 1 + self.size // 4)
        at = self.phrases[term.key][0]
        # "Where is the maker of the part in order 4471 based?" asks for its last hop at its two ends,
        # and for its first beside the name that it starts from.
        outer = max(0.7**at, 0.4 ** (len(self.words) - at))
        return (
            rarity * is_word,
            rarity * (not is_word),
            is_rare / math.sqrt(term.holders),
            is_word and not is_rare,
            rarity * is_word * outer * (at != anchor),
            rarity * is_word * 0.8 ** abs(at - anchor) * (at != anchor),
        )
