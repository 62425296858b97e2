"""Finds the column that says whom each question is asked for."""

from collections.abc import Iterable

from hopscout.errors import InvalidInput
from hopscout.ingest.tables import Record
from hopscout.ingest.tables.acl_columns import suggests_acl, words_of
from hopscout.text import shorten

COLUMN = "principals"
_COPIED = "input_"  # marks a column as plain data
# In a file of questions these name the asker's rights too, besides the names of a document's readers.
_LAST_WORDS = {"principal", "principles", "groups", "roles", "permissions", "readers", "entitlements"}
_NAMES = {"asuser", "runas", "onbehalfof", "access"}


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
    words = words_of(name)
    if COLUMN in words or "".join(words) in _NAMES or suggests_acl(name):
        return True
    return any(last in _LAST_WORDS or suggests_acl(last) for last in words[-1:])
