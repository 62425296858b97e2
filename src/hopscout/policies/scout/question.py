"""What a question's form says: how many steps it spells out, whether it compares, and what kind of answer it wants."""

import math

from hopscout.tools.asked import Asked

_CLAUSE_WORDS = frozenset("that which who whom whose where when whoever".split())
_COMPARING_WORDS = frozenset("or both same either between than common each".split())
_RELATING_WORDS = frozenset("for in on by with from behind under to at".split())
_ASKING_WORDS = ("who", "where", "when", "how")
QUESTION_WIDTH = 12 + len(_ASKING_WORDS)


def form(asked: Asked) -> list[float]:
    words = asked.words.folded
    return [
        math.log(1 + len(words)) - 2,
        min(3, sum(word in _CLAUSE_WORDS for word in words[2:])) / 2,
        min(3, sum(word in ("of", "s") for word in words)) / 3,
        min(6, words.count("the")) / 4,
        min(6, sum(word in _RELATING_WORDS for word in words)) / 4,
        min(4, sum(word.endswith(("ed", "ing")) for word in words)) / 3,
        not _COMPARING_WORDS.isdisjoint(words),
        "and" in words,
        bool(asked.words.codes),
        len(asked.words.codes) > 1,
        asked.unknown_share,
        math.log(asked.size) / 8,
        *(word in words[:2] for word in _ASKING_WORDS),
    ]
