"""Where in its file a passage stood. The text says so itself, so that it survives any copy or new chunking."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal

Location = dict[str, int | str]  # {"page": 3}, {"slide": 2}, {"sheet": "Costs"}, or nothing

# The readers take form feeds out of what they extract, so a file's own words cannot pose as a mark.
_MARK = re.compile(r"\f\[(?:(?P<unit>page|slide) (?P<number>[0-9]{1,9})|sheet (?P<sheet>[^\n\f]{0,200}))\]\n")


def mark(unit: Literal["page", "slide", "sheet"], name: int | str) -> str:
    return f"\f[{unit} {' '.join(str(name).split())[:200]}]\n"


def located(text: str) -> Iterator[tuple[int, int, Location]]:
    """The spans between the marks, which belong to none of them."""
    start = 0
    location: Location = {}
    for found in _MARK.finditer(text):
        if found.start():
            yield start, found.start(), location
        start = found.end()
        location = {found["unit"]: int(found["number"])} if found["unit"] else {"sheet": found["sheet"]}
    yield start, len(text), location


def locate(text: str, offsets: Iterable[int]) -> tuple[Location, ...]:
    """One for each offset, or none at all if the text has no marks."""
    spans = list(located(text))
    if not spans[-1][2]:
        return ()
    return tuple(spans[max(0, bisect_right(spans, at, key=lambda span: span[0]) - 1)][2] for at in offsets)


def describe(location: Location) -> str:
    return ", ".join(f"{unit} {name}" for unit, name in location.items())
