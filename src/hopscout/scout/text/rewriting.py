"""Other queries made from a question: its parts, what a passage leaves open of it, and its corrected spelling."""

import difflib
import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from hopscout.core.analysis import words
from hopscout.core.naming import bare_title
from hopscout.core.records import Chunk
from hopscout.core.text import titled
from hopscout.scout.text.queries import Query
from hopscout.scout.text.terms import JOINERS, STOP_WORDS, WORD, short_values, spelled_terms

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)`'\"][.?!])\s+(?=[A-Z`])|(?<=[\w.)]):\s+(?=[A-Z]|wh|how)|(?<=[。？！])")
_CLAUSE_END = re.compile(
    r"[,;?]\s+|\.\s+(?=[A-Z])|\s+(?:and|while|whereas|but|or)\s+(?=(?:the|is|was|does|did|wh)\w*\s)"
)
_LEFT_OVER = re.compile(r"[\"'`“(] *[\"'`”)]|(?<!\S)['’]s\b")  # once a name has gone
_TOKEN = re.compile(r"\w+|[?,.:;]")
_QUESTION_WORDS = frozenset("who whom whose what when where which why how is are was were do does did can".split())
_PART_TERMS = 5
_MOST_PARTS = 4
_KEYWORD_TERMS = 3
_ANSWERED_SHARE = 0.5
_COST_OF_A_LACKING_WORD = 0.6  # against 1 for a word that the chunk holds
_SIMILAR_SPELLING = 0.8


def is_keyword(question: str) -> bool:
    """Whether it is a name or a few words to look up, and not a sentence."""
    written = [word.casefold() for word in WORD.findall(question)]
    return 0 < len(written) <= _KEYWORD_TERMS + 1 and _QUESTION_WORDS.isdisjoint(written) and "?" not in question


def parts(question: str) -> list[str]:
    """The clauses of a long question, each long enough to be searched for. None if there is only one."""
    found = [""]
    for clause in _CLAUSE_END.split(question):
        if len(spelled_terms(found[-1])) >= _PART_TERMS:
            found.append("")
        found[-1] = f"{found[-1]} {clause}".strip()
    found = [part for part in found if len(spelled_terms(part)) >= _PART_TERMS - 2]
    return found[:_MOST_PARTS] if len(found) > 1 else []


def wording(question: str) -> set[str]:
    """Its words, marks and pairs of them, and its rough length: what shows whether it spans several documents."""
    tokens = _TOKEN.findall(question.casefold())
    return {*tokens, *map(" ".join, pairwise(tokens)), f"length {min(len(tokens) // 5, 8)}"}


def left_open(question: str, chunk: Chunk) -> str:
    """What to ask of the documents that the chunk leads to: the question without the part that describes the chunk.

    Of several sentences, that is the one which asks. From a single one, the stretch that the chunk best matches goes.
    """
    held = set(words(titled(chunk.heading, chunk.text)))
    sentences = _SENTENCE_END.split(question.strip())
    asking = next((each for each in reversed(sentences) if each.endswith(("?", "？"))), sentences[-1])
    if len(sentences) > 1 and not held.issuperset(spelled_terms(asking)):
        return asking
    found = [word for word in WORD.finditer(question) if word[0].casefold() not in STOP_WORDS]
    gains = [1 if held.issuperset(words(word[0])) else -_COST_OF_A_LACKING_WORD for word in found]
    if (stretch := _best_stretch(gains)) is None:
        return question
    return _tidy(f"{question[: found[stretch[0]].start()]} {question[found[stretch[1]].end() :]}")


def left_inside(question: str, chunk: Chunk) -> str:
    """What to ask of the rest of the chunk's document: the question without the words that name the document."""
    text = titled(chunk.heading, chunk.text)
    *leading, last = _SENTENCE_END.split(question.strip())
    held = set(words(text) if leading else ())
    rest = " ".join([*(unanswered := [each for each in leading if not _is_answered(each, held)]), last])
    if leading and not unanswered:
        return rest
    shorter = _without(rest, text, bare_title(chunk.title))
    return shorter if any(word.casefold() not in STOP_WORDS for word in WORD.findall(shorter)) else rest


def corrected(query: Query, passages: Sequence[Chunk]) -> str:
    """The query with each word that no chunk holds replaced by a like word of these passages, if there is one."""
    if not (terms := [term for term, frequency in query.frequencies.items() if not frequency]):
        return query.text
    in_metadata = set(words(" ".join({value for chunk in passages for _, value in short_values(chunk)})))
    unknown = [query.spellings[term] for term in terms if term not in in_metadata]
    if not (unknown := [word for word in unknown if len(word) >= 4 and word.isalpha()][:4]):
        return query.text
    known = set(WORD.findall(" ".join(titled(chunk.heading, chunk.text) for chunk in passages).casefold()))
    better = {}
    for word in unknown:
        typed = word.casefold()
        alike = sorted(each for each in known if each[0] == typed[0] and abs(len(each) - len(typed)) <= 2)
        swapped = [each for each in alike if sorted(each) == sorted(typed)]
        for close in (swapped or difflib.get_close_matches(typed, alike, 1, _SIMILAR_SPELLING))[:1]:
            better[word] = close
    return WORD.sub(lambda found: better.get(found[0], found[0]), query.text)


def _best_stretch(gains: Sequence[float]) -> tuple[int, int] | None:
    """The first and last index of the run with the greatest sum. None unless it gains, and leaves a loss outside."""
    best, stretch, total, first = 0.0, None, 0.0, 0
    for at, gain in enumerate(gains):
        if total <= 0:
            total, first = 0, at
        total += gain
        if total > best and min((*gains[:first], *gains[at + 1 :]), default=0) < 0:
            best, stretch = total, (first, at)
    return stretch


def _is_answered(sentence: str, held: set[str]) -> bool:
    terms = spelled_terms(sentence)
    return len(held.intersection(terms)) >= _ANSWERED_SHARE * len(terms)


def _tidy(text: str) -> str:
    return " ".join(_LEFT_OVER.sub("", text).split()).lstrip(",.:;- ")


def _without(question: str, text: str, title: str) -> str:
    """Drops the title's words, and the names that the text writes with capitals, however the question writes them."""
    written = WORD.findall(text)
    runs = [[word.casefold() for word in run] for is_lower, run in groupby(written, str.islower) if not is_lower]
    pairs = {pair for run in runs for pair in pairwise(run)}
    singles = {run[0] for run in runs if len(run) == 1} - set(written) - STOP_WORDS
    singles |= {word for run in runs for word in run if not word.isalpha()}

    found = list(WORD.finditer(question))
    asked, named = [word[0].casefold() for word in found], set(WORD.findall(title.casefold())) - STOP_WORDS
    gone = {at for at, word in enumerate(asked) if word in singles}
    for at, pair in enumerate(pairwise(asked)):
        if pair in pairs and not STOP_WORDS.issuperset(pair):
            gone |= {at, at + 1}
    gone |= {at for at, word in enumerate(asked) if word in named}

    pieces, start = [], 0
    for before, at in pairwise([-9, *sorted(gone)]):
        if at - before > 3 or not JOINERS.issuperset(asked[before + 1 : at]):  # small words inside a name go with it
            pieces.append(question[start : found[at].start()])
        start = found[at].end()
    return _tidy(" ".join([*pieces, question[start:]]))
