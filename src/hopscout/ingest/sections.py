"""Finds a text's Markdown sections, so that a chunk neither spans two nor forgets which it is in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hopscout.locations import located
from hopscout.records import Section
from hopscout.text import shorten

_MARK = re.compile(
    r"^ {0,3}(?:(?P<fence>`{3,}|~{3,})|(?P<level>#{1,6})[ \t](?P<name>.*))"
    r"|(?:\A|(?<=\n\n))(?P<underlined>\w.{0,99}+)\n(?P<rule>={3,}|-{3,}) *$",
    re.MULTILINE,
)
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Stretch:
    start: int
    end: int
    section: Section


def stretches(text: str) -> Iterator[Stretch]:
    """Each begins at a heading, a page, a slide or a sheet. A heading with no text of its own stays with the next."""
    path: dict[int, str] = {}
    for start, end, location in located(text):
        if "page" not in location:  # a section runs on over pages, and over nothing else
            path = {}
        body = start
        for heading in _headings(text, start, end):
            if text[body : heading.start()].strip():
                yield Stretch(start, heading.start(), tuple(path.values()))
                start = heading.start()
            level, body = len(heading["level"] or "") or (1 if "=" in heading["rule"] else 2), heading.end()
            path = {above: name for above, name in path.items() if above < level}
            if name := (heading["name"] or heading["underlined"] or "").strip().rstrip("#").strip():
                path[level] = shorten(name, _LONGEST_NAME)
        yield Stretch(start, end, tuple(path.values()))


def _headings(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    fence = None
    for mark in _MARK.finditer(text, start, end):
        if fence:  # inside a code block, "#" begins a comment
            fence = None if (mark["fence"] or "").startswith(fence) else fence
        elif mark["fence"]:
            fence = mark["fence"]
        else:
            yield mark
