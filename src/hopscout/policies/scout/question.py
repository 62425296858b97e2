"""What scout knows of the question: the things that it names, and the part that is still open."""

import re
from collections.abc import Sequence

from hopscout.policies.scout.leads import FUNCTION_WORDS, content_words, phrases, spaced, stems, words
from hopscout.records import Chunk
from hopscout.rollout import Lead
from hopscout.text import titled

_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_MOST_PHRASES = 64


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        self.stems = stems(text)
        # Its first word has a capital whatever it is.
        self.names = tuple(name for name in phrases(text) if words(name) != words(text)[:1])[:_MOST_PHRASES]
        self._spaced = spaced(text)

    def names_in(self, chunk: Chunk) -> set[str]:
        text = spaced(titled(chunk.heading, chunk.text))
        return {name for name in self.names if spaced(name) in text}

    def named_titles(self, chunks: Sequence[Chunk]) -> dict[str, str]:
        """By chunk id, the title as the question gives it. One about "MF Terna" does not name "Terna"."""
        found = {}
        for chunk in chunks:
            forms = [form for name in chunk.names for form in (name, _QUALIFIER.sub("", name))]
            if given := [spaced(form) for form in forms if content_words(form) and spaced(form) in self._spaced]:
                found[chunk.id] = max(given, key=len)
        titles = set(found.values())
        return {id: title for id, title in found.items() if not any(title in other for other in titles - {title})}

    def is_proper(self, title: str) -> bool:
        """Whether the question writes it as a name: "the director" does not name a document "Director"."""
        return not self.names or any(spaced(name) in title for name in self.names)

    def open_part(self, chain: Sequence[Chunk]) -> str:
        """The question without the names that a chain of passages has already accounted for."""
        settled = {word for chunk in chain for name in (*chunk.names, *self.names_in(chunk)) for word in words(name)}
        rest = " ".join(token for token in self.text.split() if (settled - FUNCTION_WORDS).isdisjoint(words(token)))
        return rest if content_words(rest) else self.text

    def leads_in(self, chain: Sequence[Chunk], came_by: Lead | None) -> tuple[str, ...]:
        """The phrases of a chain's last passage that are news: not in the question, and not how it got there."""
        known = {spaced(name) for chunk in chain for name in chunk.names} | {spaced(came_by.phrase if came_by else "")}
        found = phrases("\n".join((chain[-1].text, *chain[-1].names)))
        fresh = [phrase for phrase in found if spaced(phrase) not in self._spaced and spaced(phrase) not in known]
        return tuple(fresh[:_MOST_PHRASES])
