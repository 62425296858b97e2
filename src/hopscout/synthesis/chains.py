"""The author that needs no model: it blanks a rare term that two documents share, and asks what the second says."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from hopscout.analysis import words
from hopscout.documents import Document
from hopscout.evaluation.dataset import holds
from hopscout.evaluation.metrics import ranking
from hopscout.results import Source
from hopscout.synthesis.shelf import Shelf
from hopscout.synthesis.tasks import Draft, Quote, Reason, Rejected, Task
from hopscout.synthesis.terms import Term, terms_in
from hopscout.synthesis.verifying import FEWEST_QUOTED_WORDS, says
from hopscout.text import shorten

_BLANKS = "XYZUVWT"
_TERMS_TRIED = 12
_MOST_CHUNKS = 12  # a term in more than these is not rare
_FEWEST_CLUE_WORDS = 6
_SHORTEST_CUE = 6  # bytes: about two English words, or two Chinese characters
_MATCHED_CHARS = 150  # on each side, which keeps a pattern within its limit
_NEAR_CHARS = 600  # an answer stands this close to the term that leads to it
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


class TermAuthor:
    patience = 1000

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    async def draft(self, seed: Document) -> Draft:
        terms = list({term.text: term for term in terms_in(seed.text) if term.links}.values())
        random.Random(seed.id).shuffle(terms)
        terms.sort(key=lambda term: _is_lone_word(term.text))
        clues = ((term, opening) for term in terms if (opening := _opening_clue(seed, term)))
        for term, (clue, quote) in islice(clues, _TERMS_TRIED):
            hop = await self._hop(term.text, [seed], clue, 0)
            if hop and await self._identifies(seed, quote, term):
                return hop.model_copy(update={"quotes": [quote, *hop.quotes], "clues": [clue, *hop.clues]})
        raise Rejected(Reason.NO_CONNECTION, f"No rare term leads from {shorten(seed.id)!r} to one other document")

    async def extend(self, task: Task) -> Draft:
        earlier = [await self._shelf.read(doc_id) for doc_id in task.gold]
        is_name = any(term.links and term.text == task.answer for term in terms_in(f"of {task.answer}"))
        if is_name and (hop := await self._hop(task.answer, earlier, task.text, len(task.levels))):
            return hop
        raise Rejected(Reason.NO_CONNECTION, f"{shorten(task.answer)!r} does not lead to one further document")

    async def judge(self, task: Task) -> None:
        """Its clues are its quotes with blanks, so there is nothing to judge."""

    async def distractors(self, task: Task, found: list[Source]) -> list[str]:
        return ranking(found)

    async def judge_distractor(self, task: Task, document: Document) -> None:
        """Only the answer's own spelling can be looked for, which the pipeline has done."""

    async def _hop(self, bridge: str, earlier: Sequence[Document], asked: str, level: int) -> Draft | None:
        if not (target := await self._only_other(bridge, {document.id for document in earlier})):
            return None
        known, wanted = (f"[{letter}]" for letter in _BLANKS[level : level + 2])
        for answer, (start, end) in _answers(target, bridge):
            cue = _blanked(answer, start, end, wanted)
            leaks = _shares_a_name(cue, bridge) or holds(f"{asked} {cue}", answer.text)
            if not leaks and not any(says(document, answer.text) for document in earlier):
                quote = Quote(doc_id=target.id, text=target.text[start:end], start=start, end=end)
                clue = f'Another text that names {known}: "{cue}".'
                return Draft(quotes=[quote], clues=[clue], question=f"What is {wanted}?", answer=answer.text)
        return None

    async def _identifies(self, seed: Document, quote: Quote, term: Term) -> bool:
        """Boilerplate, with its blank, fits other documents too. A title of its own tells the seed from them."""
        before, after = seed.text[quote.start : term.start], seed.text[term.end : quote.end]
        pattern = f"(?s){_literally(before[-_MATCHED_CHARS:])}.{{1,90}}{_literally(after[:_MATCHED_CHARS])}"
        found = await self._shelf.grep(pattern, _MOST_CHUNKS)
        return not any(each.doc_id != seed.id and seed.title in ("", each.title) for each in found.sources)

    async def _only_other(self, term: str, earlier: set[str]) -> Document | None:
        """The one other document that has the term, or else the one that is titled so. Any doubt gives None."""
        found = await self._shelf.grep(_literally(term), _MOST_CHUNKS)
        others = {each.doc_id: each.title for each in found.sources if each.doc_id not in earlier}
        if found.truncated or found.degraded:
            return None
        titled_so = [id for id, title in others.items() if words(_QUALIFIER.sub("", title)) == words(term)]
        if len(candidates := titled_so or list(others)) != 1 or (not titled_so and _is_lone_word(term)):
            return None
        document = await self._shelf.read(candidates[0])
        return document if titled_so or any(each.text == term for each in terms_in(document.text)) else None


def _literally(text: str) -> str:
    return r"\s+".join(map(re.escape, text.split()))


def _is_lone_word(term: str) -> bool:
    """Two documents that share one plain word are seldom about the same thing."""
    return term.isalpha() and len(words(term)) == 1


def _opening_clue(seed: Document, term: Term) -> tuple[str, Quote] | None:
    start, end = term.around(12, 10)
    sentence = _blanked(term, start, end, f"[{_BLANKS[0]}]")
    named = not seed.title or holds(sentence, _QUALIFIER.sub("", seed.title))
    clue = f'"{sentence}".' if named else f'{shorten(seed.title)}: "{sentence}".'
    if len(words(sentence)) <= _FEWEST_CLUE_WORDS or _shares_a_name(clue, term.text):
        return None
    return clue, Quote(doc_id=seed.id, text=seed.text[start:end], start=start, end=end)


def _answers(document: Document, bridge: str) -> Iterator[tuple[Term, tuple[int, int]]]:
    """Terms near the bridge, each with a few plain words that tell it from the others and would fit many documents."""
    at = max(document.text.find(bridge), 0)
    near = list(terms_in(document.text, max(0, at - _NEAR_CHARS), at + _NEAR_CHARS + 100))
    for place, term in sorted(enumerate(near), key=lambda entry: abs(entry[1].start - at)):
        start, end = term.around(4, 2)
        if place and near[place - 1].end > start:  # a neighbour's name would give the document away
            start = near[place - 1].end
        if place + 1 < len(near):
            end = min(end, near[place + 1].start)
        opening = re.sub(r"\A\W+", "", document.text[start : term.start])
        closing = re.sub(r"\W+\Z", "", document.text[term.end : end])
        whole = at - _NEAR_CHARS + 50 < term.start and term.end < at + _NEAR_CHARS  # not cut by the range
        telling = len("".join(words(opening)).encode()) >= _SHORTEST_CUE and document.text.count(opening) == 1
        quotable = len(words(opening + term.text + closing)) >= FEWEST_QUOTED_WORDS
        if whole and telling and quotable and not _shares_a_name(term.text, bridge):
            yield term, (term.start - len(opening), term.end + len(closing))


def _blanked(term: Term, start: int, end: int, blank: str) -> str:
    return " ".join(f"{term.source[start : term.start]}{blank}{term.source[term.end : end]}".split())


def _shares_a_name(text: str, name: str) -> bool:
    """Even half a name lets a search skip the hop."""
    return holds(text, name) or any(len(word) > 3 for word in set(words(text)) & set(words(name)))
