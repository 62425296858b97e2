"""Gives files their ACL and metadata: the same for all, and a manifest's own for each file or subfolder."""

import json
import posixpath
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hopscout.documents import Metadata, Name, Strict, check_metadata
from hopscout.errors import InvalidInput
from hopscout.ingest.readers import Reading
from hopscout.ingest.readers.corpus import from_cells
from hopscout.ingest.readers.listing import read_bytes, read_text
from hopscout.ingest.tables import Record, read_records
from hopscout.settings import Limits
from hopscout.text import encodable

_PATH_COLUMNS = ("path", "file", "filename")
_COLUMNS = {
    **dict.fromkeys(_PATH_COLUMNS, "path"),
    **dict.fromkeys(("acl", "acls", "principals"), "acl"),
    "metadata": "metadata",
}


class Labels(Strict):
    """An ACL that is left out leaves the stored one, while null opens a document to the tenant."""

    acl: list[Name] | None = None
    metadata: Metadata = {}  # noqa: RUF012 (pydantic copies it)

    @classmethod
    def given(cls, acl: Sequence[str] | None, metadata: dict[str, Any] | None) -> "Labels":
        return cls.parse({name: value for name, value in (("acl", acl), ("metadata", metadata)) if value is not None})

    @property
    def fields(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)

    def under(self, other: "Labels") -> "Labels":
        return self.model_copy(update=other.fields | {"metadata": self.metadata | other.metadata})

    def on(self, reading: Reading) -> Reading:
        """What a record says of itself comes first."""
        if (document := reading.document) is None:
            return reading
        changes = self.fields if document.acl is None else {}
        changes["metadata"] = self.metadata | (document.metadata or {})
        return replace(reading, document=document.model_copy(update=changes))


class Manifest:
    def __init__(self, for_all: Labels, limits: Limits, path: Path | None = None) -> None:
        """Any fault refuses the whole manifest: a row that was passed over would leave its file open."""
        self._for_all = for_all
        self._path = path
        self._rows: dict[str, Labels] = {}
        if path is None:
            return
        with _named(f"The manifest {path}"):
            for record in _records(path, limits):
                with _named(record.where):
                    name, labels = _row(record, path.suffix.lower())
                    check_metadata(labels.metadata, limits)
                    if self._rows.setdefault(name, labels).fields != labels.fields:
                        raise InvalidInput(f"An earlier row gives {name!r} other labels")

    def is_at(self, path: Path) -> bool:
        return self._path is not None and self._path.name == path.name and self._path.resolve() == path.resolve()

    def labels(self, name: str) -> Labels:
        labels = self._for_all
        for row in self._rows_of(name):
            labels = labels.under(self._rows[row])
        return labels

    def mismatches(self, names: Sequence[str]) -> tuple[list[str], list[str]]:
        """The files that have no row, and the rows that have no file."""
        if self._path is None:
            return [], []
        used = {row for name in names for row in self._rows_of(name)}
        if names and not used:
            raise InvalidInput(
                f"The manifest {self._path} names none of the files. Write each path relative to the folder, "
                f"such as {encodable(names[0])!r}"
            )
        unlisted = [encodable(name) for name in names if not self._rows_of(name)]
        return unlisted, [encodable(row) for row in self._rows if row not in used]

    def _rows_of(self, name: str) -> list[str]:
        """Outermost first."""
        parts = _normal(name).split("/")
        return [row for depth in range(len(parts) + 1) if (row := "/".join(parts[:depth]) or ".") in self._rows]


@contextmanager
def _named(place: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{place}: {error}") from None


def _normal(name: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", name.strip()).replace("\\", "/"))


def parse_json(text: str, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The {what} is not JSON: {error}") from None


def _records(path: Path, limits: Limits) -> Iterator[Record]:
    if path.suffix.lower() != ".json":
        yield from read_records(path.name, read_bytes(path, limits), limits, _PATH_COLUMNS)
        return
    entries = parse_json(read_text(path, limits), "file")
    if isinstance(entries, dict):  # each path maps to its labels
        entries = [{"path": name, **entry} if isinstance(entry, dict) else entry for name, entry in entries.items()]
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        yield Record(f"entry {number}", entry, None if isinstance(entry, dict) else "Each entry must be a JSON object")


def _row(record: Record, kind: str) -> tuple[str, Labels]:
    if record.error:
        raise InvalidInput(record.error)
    fields = {_COLUMNS.get(column.strip().lower(), column): value for column, value in record.fields.items()}
    if len(fields) < len(record.fields):
        raise InvalidInput("Two columns give the path, or two the ACL")
    if not isinstance(name := fields.pop("path", None), str) or not name.strip():
        raise InvalidInput("The row has no path")
    if kind not in (".json", ".jsonl", ".ndjson"):
        fields = from_cells(fields, untyped=kind != ".parquet")
    acl = {"acl": fields.pop("acl")} if "acl" in fields else {}
    metadata = fields.pop("metadata", None) or {}
    return _normal(name), Labels.parse(
        acl | {"metadata": fields | metadata if isinstance(metadata, dict) else metadata}
    )
