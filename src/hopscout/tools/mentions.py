"""How a text mentions a lead: as its subject, in passing, in a header, or only to set it aside."""

import math
from bisect import bisect_left
from typing import NamedTuple

from hopscout.tools.marks import ADDRESS, Marked
from hopscout.words import FUNCTION_WORDS, Run, stem

_NEAR = 6  # words
_DISMISSING = (
    "not no never nor nothing unrelated different separate wrong error mistake rejected declined withdrawn cancelled "
    "cleared ruled distinguishable misplaced irrelevant obsolete discontinued former formerly previous previously"
)
_DIGRESSING = (
    "unlike instead rather earlier prior old originally first last replaces supersedes succeeding also other another "
    "similar compare cf see confused suspected duplicate ignore cc copied thanks behind after"
)
_ASIDE_BEFORE = frozenset(map(stem, f"{_DISMISSING} {_DIGRESSING}".split()))
_ASIDE_AFTER = frozenset(map(stem, f"{_DISMISSING} but though although".split()))


class Mention(NamedTuple):
    """Each sign is about 0 to 1."""

    capitals: float
    name_goes_on: float
    fragment: float  # of a longer code or address
    early: float
    early_in_sentence: float
    opens: float  # it is the text's first phrase, as a title would be
    repeated: float
    labelled: float  # as a form's field is
    sender: float
    recipient: float
    aside: float  # a word such as "unlike" or "earlier" stands before it
    dismissed: float  # or one such as "but" or "cancelled" after it
    codes_before: float
    codes_after: float
    kin_before: float  # another code of its kind
    kin_after: float
    names_before: float
    names_after: float
    introduced: float  # a word of the question stands just before it, as "directed by" does for "director"
    explained: float  # or just after it
    asked_around: float


def mention(words: Marked, run: Run, asked: frozenset[str]) -> Mention:
    """`asked` holds the question's stems."""
    (first, end), gaps = run, words.gaps
    before = [*map(stem, reversed(words.folded[max(0, first - 2 * _NEAR) : first]))]
    after = [*map(stem, words.folded[end : end + 2 * _NEAR])]
    into_sentence = next((back for back in range(len(before) + 1) if words.starts_sentence(first - back)), 2 * _NEAR)
    sentence_left = next((on for on in range(len(after[:_NEAR])) if words.starts_sentence(end + on)), _NEAR)
    code = words.code_at.get(end - 1) or words.code_at.get(first)
    others = [other for other in words.codes if other.shape != ADDRESS or (code and code.shape == ADDRESS)]
    earlier = [other for other in others if other.run[1] <= first]
    later = [other for other in others if other.run[0] >= end]
    label = before[0] if before and ":" in gaps[first] else ""
    return Mention(
        capitals=_capitals(words, run),
        name_goes_on=name_goes_on(words, run),
        fragment=code.run[0] < first or end < code.run[1] if code else words.is_glued(first) or words.is_glued(end),
        early=3 / (3 + first),
        early_in_sentence=2 / (2 + into_sentence),
        opens=first <= 1 and words.pauses(end),
        repeated=min(1, math.log(max(1, words.spaced.count(words.key(run)))) / 2),
        labelled=bool(label) or "=" in gaps[first] or "|" in gaps[first],
        sender=label == "from",
        recipient=label in ("to", "cc"),
        aside=_nearness(before[: min(into_sentence, first - earlier[-1].run[1] if earlier else _NEAR)], _ASIDE_BEFORE),
        dismissed=_nearness(after[: min(sentence_left, later[0].run[0] - end if later else _NEAR)], _ASIDE_AFTER),
        codes_before=_some(len(earlier)),
        codes_after=_some(len(later)),
        kin_before=max(map(code.kinship, earlier), default=0) if code else 0,
        kin_after=max(map(code.kinship, later), default=0) if code else 0,
        names_before=_some(bisect_left(words.names, first) / 2),
        names_after=_some((len(words.names) - bisect_left(words.names, end)) / 2),
        introduced=_nearness(before, asked),
        explained=_nearness(after, asked),
        asked_around=min(1, len(asked.intersection(before + after)) / 3),
    )


def _some(count: float) -> float:
    return count / (1 + count)


def _nearness(stems: list[str], sought: frozenset[str]) -> float:
    return next((3 / (3 + apart) for apart, each in enumerate(stems[:_NEAR]) if each in sought), 0)


def _capitals(words: Marked, run: Run) -> float:
    """A sentence's first word counts for half."""
    content = [at for at in range(*run) if words.folded[at] not in FUNCTION_WORDS and words.folded[at].isalpha()]
    capitals = sum(words.is_capitalised(at) / (1 + words.starts_sentence(at)) for at in content)
    return capitals / len(content) if content else 0


def name_goes_on(words: Marked, run: Run) -> bool:
    first, end = run
    before = not words.pauses(first) and words.is_capitalised(first - 1) and not words.starts_sentence(first - 1)
    return before or (not words.pauses(end) and words.is_capitalised(end))
