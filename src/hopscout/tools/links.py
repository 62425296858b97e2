"""The lead from a text to a passage: the most telling run of words that the two share, and the signs of its worth."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, fields

from hopscout.records import Chunk
from hopscout.rollout import Lead
from hopscout.tools.phrases import is_code, is_date, promise
from hopscout.words import FUNCTION_WORDS, Run, Words, folded, spaced, stem

_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_RUNS_WEIGHED = 4
_UNCOUNTED = 30  # holders, for a title made of small words
_NEAR = 6  # words


@dataclass(frozen=True)
class Link:
    """Each sign is about 0 to 1. "Here" is the text that the lead was read in, and "there" the passage."""

    exists: float = 0
    commonness: float = 0
    exclusive: float = 0  # no third chunk holds it
    commonness_of_words: float = 0
    share_of_scope: float = 0
    length: float = 0
    code: float = 0
    number: float = 0  # a year, a date or a count
    fragment: float = 0  # of a longer code or address
    capitals_here: float = 0
    capitals_there: float = 0
    name_goes_on_here: float = 0
    name_goes_on_there: float = 0
    caseless: float = 0
    title: float = 0
    title_in_full: float = 0  # with its qualifier
    title_share: float = 0  # how much of the passage's title stands anywhere here
    early_here: float = 0
    early_there: float = 0
    opens_there: float = 0  # it is the passage's first phrase, as a title would be
    repeated_there: float = 0
    asked: float = 0  # the question has it already
    way_in: float = 0  # it is the lead that led here
    near_way_in: float = 0
    introduced: float = 0  # a word of the question stands just before it, as "directed by" does for "director"
    asked_around_here: float = 0
    asked_around_there: float = 0
    runner_up: float = 0  # the strength of the next best lead
    leads: float = 0


LINK_SIGNS = tuple(field.name for field in fields(Link))
NO_LINK = astuple(Link())


class Source:
    """A question or a passage, as something to follow leads from."""

    def __init__(
        self,
        words: Words,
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
        self._phrases = {key: run for key, run in phrases.items() if counts.get(key, 0) > self._own}
        if question is not None:  # records of one day have nothing else in common
            self._phrases = {key: run for key, run in self._phrases.items() if not is_date(words, run)}
        self._strengths = {key: self._strength(run, counts[key]) for key, run in self._phrases.items()}
        self._by_strength = sorted(self._phrases, key=lambda key: -self._strengths[key])

    def leads(self) -> Iterator[tuple[Run, int]]:
        """The phrases that are news, each with how many other chunks hold it."""
        for key, run in self._phrases.items():
            if key not in self._question.spaced:
                yield run, self._counts[key] - self._own

    def link(self, chunk: Chunk, passage: Words) -> tuple[Lead | None, tuple[float, ...]]:
        shared = [key for key in self._by_strength if key in passage.spaced]
        names = {spaced(folded(form)): form == name for name in chunk.names for form in _forms(name)}
        runs = {run for key in names if not FUNCTION_WORDS.issuperset(key.split()) and (run := self.words.find(key))}
        titled = set(runs)
        for key in shared:
            first, end = self._phrases[key]
            if len(runs) < _RUNS_WEIGHED and not any(first < other[1] and other[0] < end for other in runs):
                runs.add(self._grown((first, end), passage))
        if not runs:
            return None, NO_LINK
        holders = {run: self._holders(run) for run in runs}
        worth = {run: self._strength(run, holders[run]) + 2 * (run in titled) for run in runs}
        best, *others = sorted(runs, key=lambda run: (-worth[run], run))
        there = passage.find(key := self.words.key(best)) or (0, 1)
        title = set(folded(chunk.title)) - FUNCTION_WORDS
        single = [self._counts.get(spaced([word]), self._size) for word in key.split()]
        words, text = self.words, self.words.slice(best)
        link = Link(
            exists=1,
            commonness=math.log(max(1, holders[best] - self._own)) / 4,
            exclusive=holders[best] <= self._own + 1,
            commonness_of_words=math.log(max(1, min(single))) / 6,
            share_of_scope=math.sqrt(min(1, holders[best] / self._size)),
            length=math.log(self._length(best)) / 2,
            code=is_code(words, best),
            number=any(is_date(words, (at, at + 1)) for at in range(*best)),
            fragment=any(each.is_glued(at) for each, run in ((words, best), (passage, there)) for at in run),
            capitals_here=_capitals(words, best),
            capitals_there=_capitals(passage, there),
            name_goes_on_here=_name_goes_on(words, best),
            name_goes_on_there=_name_goes_on(passage, there),
            caseless=not passage.has_case or text.lower() == text.upper(),
            title=best in titled,
            title_in_full=names.get(key, False),
            title_share=len(title & words.content) / len(title) if title else 0,
            early_here=self._own * 3 / (3 + best[0]),
            early_there=3 / (3 + there[0]),
            opens_there=there[0] <= 1 and passage.pauses(there[1]),
            repeated_there=min(1, math.log(max(1, passage.spaced.count(key))) / 2),
            asked=self._asked_share(best),
            way_in=self._overlaps_way_in(best),
            near_way_in=12 / (12 + abs(best[0] - self._way_in[0])) if self._way_in else 0,
            introduced=min(1, self._asked_in(words, best[0] - _NEAR, best[0])),
            asked_around_here=min(1, self._asked_in(words, best[0] - 2 * _NEAR, best[1] + _NEAR) / 3),
            asked_around_there=min(1, self._asked_in(passage, there[0] - 2 * _NEAR, there[1] + 2 * _NEAR) / 3),
            runner_up=max(0, 4 + worth[others[0]]) / 8 if others else 0,
            leads=math.log(1 + len(shared)) / 4,
        )
        return Lead(text, holders[best], best in titled), tuple(map(float, vars(link).values()))

    def _grown(self, run: Run, passage: Words) -> Run:
        """As far as the passage has it too, up to a pause, and without small words at its ends."""
        (first, end), words = run, self.words
        while not words.pauses(end) and words.key((first, end + 1)) in passage.spaced:
            end += 1
        while not words.pauses(first) and words.key((first - 1, end)) in passage.spaced:
            first -= 1
        # Two records of one form share the words around a code or a name too, and those are no part of it.
        if promise(words, run) > 1:
            while first < run[0] and _is_plain(words, first) and not words.is_glued(first + 1):
                first += 1
            while end > run[1] and _is_plain(words, end - 1) and not words.is_glued(end - 1):
                end -= 1
        while first < run[0] and words.folded[first] in FUNCTION_WORDS:
            first += 1
        while end > run[1] and words.folded[end - 1] in FUNCTION_WORDS:
            end -= 1
        return first, end

    def _holders(self, run: Run) -> int:
        """No more than those of its rarest part."""
        key = self.words.key(run)
        return min((self._counts[part] for part in self._phrases if part in key), default=_UNCOUNTED)

    def _strength(self, run: Run, holders: int) -> float:
        looks = 2 * promise(self.words, run) + 0.5 * min(self._length(run), 3)
        known = max(self._asked_share(run), self._overlaps_way_in(run))
        return looks - math.log(max(1, holders - self._own)) - 4 * known - 2

    def _overlaps_way_in(self, run: Run) -> bool:
        return self._way_in is not None and run[0] < self._way_in[1] and self._way_in[0] < run[1]

    def _length(self, run: Run) -> float:
        return max(1, (run[1] - run[0]) / (2 if self.words.is_unspaced(run[0]) else 1))

    def _asked_share(self, run: Run) -> float:
        content = set(self.words.folded[run[0] : run[1]]) - FUNCTION_WORDS
        return len(content & self._question.content) / len(content) if content else 0

    def _asked_in(self, words: Words, first: int, end: int) -> int:
        return len(self._question.stems.intersection(map(stem, words.folded[max(0, first) : end])))


def _forms(name: str) -> Sequence[str]:
    """Other texts may call "Terna (ferry)" just "Terna"."""
    return _QUALIFIER.sub("", name), name


def _is_plain(words: Words, at: int) -> bool:
    return words.folded[at].isalpha() and not words.is_capitalised(at) and not words.is_unspaced(at)


def _capitals(words: Words, run: Run) -> float:
    """A sentence's first word counts for half."""
    content = [at for at in range(*run) if words.folded[at] not in FUNCTION_WORDS and words.folded[at].isalpha()]
    capitals = sum(words.is_capitalised(at) / (1 + words.starts_sentence(at)) for at in content)
    return capitals / len(content) if content else 0


def _name_goes_on(words: Words, run: Run) -> bool:
    first, end = run
    before = not words.pauses(first) and words.is_capitalised(first - 1) and not words.starts_sentence(first - 1)
    return before or (not words.pauses(end) and words.is_capitalised(end))
