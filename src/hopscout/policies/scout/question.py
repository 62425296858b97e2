"""What scout knows of the question: the things that it names, and the part that is still open."""

import re
from collections.abc import Iterable

from hopscout.policies.scout.leads import FUNCTION_WORDS, content_words, phrases, spaced, stems, words
from hopscout.records import Chunk

_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        self.stems = stems(text)
        self.phrases = [
            phrase for phrase in phrases(text) if words(phrase) != words(text)[:1] or " " not in text.strip()
        ]
        self._spaced = spaced(text)

    def mentions(self, phrase: str) -> bool:
        return spaced(phrase) in self._spaced

    def name_for(self, chunk: Chunk) -> str | None:
        """The words by which the question names the chunk's document, if it does."""
        for name in (chunk.title, _QUALIFIER.sub("", chunk.title)):
            if content_words(name) and self.mentions(name):
                return spaced(name)
        return None

    def open_part(self, chain: Iterable[Chunk]) -> str:
        """The question without the names that a chain of passages has already accounted for."""
        settled: set[str] = set()
        for chunk in chain:
            text = spaced(chunk.text)
            settled.update(words(chunk.title), *(words(name) for name in self.phrases if spaced(name) in text))
        settled -= FUNCTION_WORDS
        rest = [token for token in self.text.split() if not settled.intersection(words(token))]
        return " ".join(rest) if content_words(" ".join(rest)) else self.text
