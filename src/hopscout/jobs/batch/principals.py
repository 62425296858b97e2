"""Finds the column that says whom each question is asked for."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from hopscout.errors import InvalidInput
from hopscout.ingest.tables import Record
from hopscout.text import shorten

COLUMN = "principals"
_COPIED = "input_"  # marks a column as plain data
_OTHER_WORDS = {"acl", "acls", "groups", "roles", "permissions", "readers", "entitlements"}
_OTHER_NAMES = {"asuser", "runas", "onbehalfof", "allowedusers", "access"}


def has_principals(records: Iterable[Record]) -> bool:
    """Whether any row has the column. Refuses a file that has only something like it, which would be ignored."""
    names: dict[str, None] = {}
    for record in records:
        for name, value in record.fields.items():
            if name.strip().lower() == COLUMN:
                return True
            names[name] = None
            if isinstance(value, dict) and name.strip().lower() != "filter":  # such as BEIR's `metadata`
                names.update(dict.fromkeys(f"{name}.{inner}" for inner in value))
    if found := next(filter(_resembles, names), None):
        raise InvalidInput(
            f"The column {shorten(found)!r} looks like a user's rights, but only a column named {COLUMN} limits a "
            f"search. Name it so; or, to search as the caller and only copy it, put {_COPIED} before its name"
        )
    return False


def _resembles(name: str) -> bool:
    if name.startswith(_COPIED):
        return False
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    misspelt = get_close_matches(COLUMN, words[-1:], cutoff=0.75)
    return bool(misspelt or COLUMN in words or _OTHER_WORDS.intersection(words[-1:])) or "".join(words) in _OTHER_NAMES
