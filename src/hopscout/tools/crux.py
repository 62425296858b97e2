"""The part of a question that only the last passage of its chain answers. Both models judge a far hop better by it."""

import re

from hopscout.words import FUNCTION_WORDS, folded

_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.:;])\s+")
_ASKING = frozenset("what which who whom whose where when how".split())
_DESCRIBING = frozenset("of that who which whose whoever for in on behind".split())
_SHORTEST_HEAD = 4  # words
_BEFORE_A_LATE_ASK = 3


def crux(question: str, open_part: str) -> str:
    """Of "Where is the maker of the part in order 4471 based?", "Where is the maker based?", as far as still open."""
    sentences = _SENTENCE_END.split(question.lower().partition("? ")[0])
    asking = max((at for at, each in enumerate(sentences) if not _ASKING.isdisjoint(folded(each)[:2])), default=0)
    tokens = " ".join(sentences[asking:]).split()
    plain = [next(iter(folded(token)), "") for token in tokens]
    asks_at = [at for at, word in enumerate(plain) if word in _ASKING]
    if asks_at and asks_at[0] >= _SHORTEST_HEAD:  # "The mill stands in what county?"
        kept = tokens[asks_at[-1] - _BEFORE_A_LATE_ASK :]
    else:
        cuts = (at for at in range(_SHORTEST_HEAD, len(tokens)) if plain[at] in _DESCRIBING or "," in tokens[at - 1])
        cut = next(cuts, len(tokens))
        last = max((at for at, word in enumerate(plain) if word not in FUNCTION_WORDS), default=0)
        kept = tokens[:cut] + tokens[max(cut, last) :]
    still_open = set(folded(open_part))
    rest = " ".join(token for token in kept if still_open.issuperset(folded(token)))
    return open_part if FUNCTION_WORDS.issuperset(folded(rest)) else rest
