"""Tells a table's header from the titles above it and the data below."""

import re
from collections.abc import Sequence
from statistics import median_low

HEADER_SEARCH_ROWS = 50
_FIGURE = re.compile(r"[-+($€£¥ ]{0,3}\d[\d.,:/'%)$€£¥TZ+\s-]*")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d)?")


def has_figure(cells: Sequence[str]) -> bool:
    return any(_FIGURE.fullmatch(cell) for cell in cells)


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The first row that is as wide as the data, unless it looks like data itself."""
    sample = rows[:HEADER_SEARCH_ROWS]
    widths = [_width(row) for row in sample]
    usual = median_low([width for width in widths if width > 1] or [1])
    widest_data = 0
    for index, (row, width) in enumerate(zip(sample, widths, strict=True)):
        if width >= usual and width > widest_data:
            if _names_columns(row):
                return index
            widest_data = width
    return None


def _width(row: Sequence[str]) -> int:
    if len(distinct := set(row) - {""}) < 2:
        return len(distinct)  # a title, merged across or not
    return sum(map(bool, row)) + (not row[0])  # the corner of a cross table is empty


def _names_columns(row: Sequence[str]) -> bool:
    figures = [cell for cell in row if _FIGURE.fullmatch(cell)]
    return not figures or (len(figures) > 1 and all(_PERIOD.fullmatch(cell) for cell in figures))
