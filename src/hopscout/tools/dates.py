"""Which of several records a question wants, when it asks for the latest or the first."""

import re

from hopscout.records import Chunk
from hopscout.words import Words

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)\b"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"\b{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}(?!\d)",
        rf"\b{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
        rf"\b{_MONTH} (?:{_DAY},? )?{_YEAR}",
        rf"\b{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
    )
]
# The weaker words are as often about something else: "last name", "first aid".
_WISHES = (
    (1.0, frozenset("latest newest current currently recent recently now today nowadays presently".split())),
    (-1.0, frozenset("earliest original originally initial initially".split())),
    (0.5, frozenset({"last", "final"})),
    (-0.5, frozenset({"first", "oldest"})),
)


def wish(question: Words) -> float:
    """Positive if the question wants what is later, negative if what is earlier."""
    return next((strength for strength, words in _WISHES if not words.isdisjoint(question.folded)), 0.0)


def day_of(chunk: Chunk) -> int | None:
    """A number that sorts as the days do: from the metadata, else the first date in the text."""
    fields = sorted(chunk.metadata.items(), key=lambda field: field[0] != "date")
    for text in (*(value for _, value in fields if isinstance(value, str)), chunk.heading, chunk.text):
        if dates := [found for form in _FORMS if (found := form.search(text))]:
            date = min(dates, key=re.Match.start)
            month = int(date["month"]) if date["month"].isdigit() else _month(date["month"])
            return (int(date["year"]) * 100 + month) * 100 + int(date["day"] or 0)
    return None


def _month(name: str) -> int:
    return next((number for number, month in enumerate(_MONTHS, 1) if month == name.casefold()), 0)
