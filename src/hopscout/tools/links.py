"""The lead from a text to a passage: the most telling run of words that the two share, and the signs of its worth."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hopscout.records import Chunk
from hopscout.rollout import Lead
from hopscout.tools.marks import ADDRESS, Marked, is_of_a_date
from hopscout.tools.mentions import Mention, mention, name_goes_on
from hopscout.tools.phrases import promise
from hopscout.words import FUNCTION_WORDS, Run, Words, folded, spaced

_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_RUNS_WEIGHED = 4
_LONGEST_LEAD = 24  # words
_UNCOUNTED = 30  # holders, for a title made of small words


class _Worth(NamedTuple):
    """What a lead is worth wherever it leads. Each sign is about 0 to 1."""

    exists: float
    commonness: float
    exclusive: float  # no third chunk holds it
    commonness_of_words: float
    share_of_scope: float
    length: float
    code: float
    address: float
    number: float  # a year, a date or a count
    asked: float  # the question has it already
    way_in: float  # it is the lead that led here
    near_way_in: float
    kin_of_way_in: float


class _Fit(NamedTuple):
    """How it fits one passage."""

    caseless: float
    title: float
    title_in_full: float  # with its qualifier
    title_share: float  # how much of the passage's title stands anywhere here
    runner_up: float  # the strength of the next best lead
    leads: float


# "Here" is the text that the lead was read in, and "there" the passage.
LINK_SIGNS = (
    *_Worth._fields,
    *(f"{sign}_{side}" for side in ("here", "there") for sign in Mention._fields),
    *_Fit._fields,
)
NO_LINK = (0.0,) * len(LINK_SIGNS)


class Source:
    """A question or a passage, as something to follow leads from."""

    def __init__(
        self,
        words: Marked,
        phrases: Mapping[str, Run],
        counts: Mapping[str, int],
        size: int,
        question: Words | None,
        via: str = "",
    ) -> None:
        """`question` is None if these words are not a passage's."""
        self.words = words
        self._size = size
        self._own = 0 if question is None else 1  # a passage is one of its own phrases' holders
        self._question = question or Words("")
        self._counts = counts
        self._way_in = words.find(spaced(folded(via))) if via else None
        self.code_in = words.code_at.get(self._way_in[1] - 1) if self._way_in else None
        self._phrases = {key: run for key, run in phrases.items() if counts.get(key, 0) > self._own}
        if question is not None:  # records of one day have nothing else in common
            self._phrases = {key: run for key, run in self._phrases.items() if not words.is_date(run)}
        self._by_strength = sorted(self._phrases, key=lambda key: -self._strength(self._phrases[key], counts[key]))
        # Where "Ines Holm" leads somewhere, "Ines" alone would lead mostly to namesakes.
        names = (key for key, run in self._phrases.items() if run[1] - run[0] == 2 and _is_name(words, run))
        self.name_parts = {spaced([word]) for key in names for word in key.split()}
        # Many passages share a lead.
        self._weighed: dict[Run, tuple[int, float]] = {}
        self._described: dict[Run, tuple[float, ...]] = {}

    def leads(self) -> Iterator[tuple[Run, int]]:
        """The phrases that are news, each with how many other chunks hold it."""
        for key, run in self._phrases.items():
            if key not in self._question.spaced:
                yield run, self._counts[key] - self._own

    def link(self, chunk: Chunk, passage: Marked) -> tuple[Lead | None, tuple[float, ...]]:
        shared = [key for key in self._by_strength if key in passage.spaced and not self._is_namesake(key, passage)]
        names = {spaced(folded(form)): form == name for name in chunk.names for form in _forms(name)}
        runs = {run for key in names if (run := self.words.find(key)) and not FUNCTION_WORDS.issuperset(key.split())}
        titled = set(runs)
        for key in shared:
            if len(runs) >= _RUNS_WEIGHED:
                break
            first, end = self._phrases[key]
            if not any(first < other[1] and other[0] < end for other in runs):
                runs.add(self._grown((first, end), passage))
        if not runs:
            return None, NO_LINK
        worth = {run: self._weigh(run)[1] + 2 * (run in titled) for run in runs}
        best, *others = sorted(runs, key=lambda run: (-worth[run], run))
        key, text = self.words.key(best), self.words.slice(best)
        title = set(folded(chunk.title)) - FUNCTION_WORDS
        fit = _Fit(
            caseless=not passage.has_case or text.lower() == text.upper(),
            title=best in titled,
            title_in_full=names.get(key, False),
            title_share=len(title & self.words.content) / len(title) if title else 0,
            runner_up=max(0, 4 + worth[others[0]]) / 8 if others else 0,
            leads=math.log(1 + len(shared)) / 4,
        )
        there = mention(passage, passage.find(key) or (0, 1), self._question.stems)
        return Lead(text, self._weigh(best)[0], best in titled), (*self._describe(best), *there, *fit)

    def _is_namesake(self, key: str, passage: Marked) -> bool:
        return key in self.name_parts and (run := passage.find(key)) is not None and name_goes_on(passage, run)

    def _describe(self, run: Run) -> tuple[float, ...]:
        if run not in self._described:
            words, (holders, _) = self.words, self._weigh(run)
            inside = words.folded[run[0] : run[1]]
            code = next((code for code in words.codes if run[0] <= code.run[0] and code.run[1] <= run[1]), None)
            rarest = min(self._counts.get(spaced([word]), holders if code else self._size) for word in inside)
            worth = _Worth(
                exists=1,
                commonness=math.log(max(1, holders - self._own)) / 4,
                exclusive=holders <= self._own + 1,
                commonness_of_words=math.log(max(1, rarest)) / 6,
                share_of_scope=math.sqrt(min(1, holders / self._size)),
                length=math.log(self._length(run)) / 2,
                code=code is not None,
                address=code is not None and code.shape == ADDRESS,
                number=code is None and any(map(is_of_a_date, inside)),
                asked=self._asked_share(run),
                way_in=self._overlaps_way_in(run),
                near_way_in=12 / (12 + abs(run[0] - self._way_in[0])) if self._way_in else 0,
                kin_of_way_in=code.kinship(self.code_in) if code and self.code_in else 0,
            )
            self._described[run] = (*worth, *mention(words, run, self._question.stems))
        return self._described[run]

    def _grown(self, run: Run, passage: Words) -> Run:
        """As far as the passage has it too, up to a pause or a code, and without small words at its ends."""
        (first, end), words = run, self.words
        if first in words.code_at:
            return run

        def grows(gap: int, word: int, wider: Run) -> bool:
            is_free = not words.pauses(gap) and word not in words.code_at and end - first < _LONGEST_LEAD
            return is_free and words.key(wider) in passage.spaced

        while grows(end, end, (first, end + 1)):
            end += 1
        while grows(first, first - 1, (first - 1, end)):
            first -= 1
        # Two records of one form share the words around a name too, and those are no part of it.
        if (first, end) != run and promise(words, run) > 1:
            while first < run[0] and _is_plain(words, first) and not words.is_glued(first + 1):
                first += 1
            while end > run[1] and _is_plain(words, end - 1) and not words.is_glued(end - 1):
                end -= 1
        while first < run[0] and words.folded[first] in FUNCTION_WORDS:
            first += 1
        while end > run[1] and words.folded[end - 1] in FUNCTION_WORDS:
            end -= 1
        return first, end

    def _weigh(self, run: Run) -> tuple[int, float]:
        """Its holders, who are no more than those of its rarest part, and its strength."""
        if run not in self._weighed:
            key = self.words.key(run)
            holders = min((self._counts[part] for part in self._phrases if part in key), default=_UNCOUNTED)
            self._weighed[run] = holders, self._strength(run, holders)
        return self._weighed[run]

    def _strength(self, run: Run, holders: int) -> float:
        looks = 2 * promise(self.words, run) + 0.5 * min(self._length(run), 3)
        known = max(self._asked_share(run), self._overlaps_way_in(run))
        return looks - math.log(max(1, holders - self._own)) - 4 * known - 2

    def _overlaps_way_in(self, run: Run) -> bool:
        return self._way_in is not None and run[0] < self._way_in[1] and self._way_in[0] < run[1]

    def _length(self, run: Run) -> float:
        return max(1, (run[1] - run[0]) / (2 if self.words.is_unspaced(run[0]) else 1))

    def _asked_share(self, run: Run) -> float:
        if run[0] in self.words.code_at:
            return self.words.key(run) in self._question.spaced
        content = set(self.words.folded[run[0] : run[1]]) - FUNCTION_WORDS
        return len(content & self._question.content) / len(content) if content else 0


def _forms(name: str) -> Sequence[str]:
    """Other texts may call "Terna (ferry)" just "Terna"."""
    return (_QUALIFIER.sub("", name), name) if name.endswith(")") else (name,)


def _is_name(words: Marked, run: Run) -> bool:
    return all(words.is_capitalised(at) and at not in words.code_at for at in range(*run))


def _is_plain(words: Words, at: int) -> bool:
    return words.folded[at].isalpha() and not words.is_capitalised(at) and not words.is_unspaced(at)
