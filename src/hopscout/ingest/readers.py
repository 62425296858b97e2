"""Reads users' files into records: JSON Lines, text and Markdown."""

import json
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hopscout.documents import DocumentInput
from hopscout.errors import InvalidInput, LimitExceeded
from hopscout.settings import Limits
from hopscout.text import decode

_FIELDS = {"id", "_id", "text", "title", "metadata", "acl"}
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_FRONT_MATTER_TITLE = re.compile(r"""^title: *+["']?(.{1,500}?)["']? *+$""", re.MULTILINE)
_OPENING_HEADING = re.compile(r"\s*+(?:# ++(.{1,500}?)(?: ++#++)? *+$|(.{1,500})\n=+ *$)", re.MULTILINE)


@dataclass(frozen=True)
class File:
    path: Path
    doc_id: str
    size: int


@dataclass(frozen=True)
class Reading:
    """A document, or the reason why there is none at `where`."""

    where: str
    document: DocumentInput | None = None
    error: str | None = None
    share: float = 1.0  # of its file, for progress


@dataclass
class Listing:
    files: list[File] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # in a folder, and of no kind that we read
    problems: list[Reading] = field(default_factory=list)


def list_files(paths: Iterable[Path]) -> Listing:
    listing = Listing()

    def refuse(error: OSError) -> None:
        listing.problems.append(Reading(str(error.filename), error=error.strerror))

    def take(path: Path, doc_id: str) -> None:
        try:
            status = path.stat()
        except OSError as error:
            return refuse(error)
        if stat.S_ISREG(status.st_mode):
            listing.files.append(File(path, doc_id, status.st_size))
        else:  # reading a pipe or a device might never end
            listing.problems.append(Reading(str(path), error="Not a regular file"))

    for given in paths:
        if not os.path.isdir(given):  # noqa: PTH112 (Path.is_dir raises on some bad paths)
            take(given, given.name)
            continue
        for folder, subfolders, names in os.walk(given, onerror=refuse):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
                if path.suffix.lower() in _READERS:
                    take(path, path.relative_to(given).as_posix())
                else:
                    listing.skipped.append(path)
    return listing


def read_file(file: File, limits: Limits) -> Iterator[Reading]:
    try:
        reader = _READERS.get(file.path.suffix.lower())
        if reader is None:
            raise InvalidInput(f"Unknown kind of file; Hopscout reads {', '.join(_READERS)}")
        yield from reader(file, read_text(file.path, limits))
    except InvalidInput as error:
        yield Reading(str(file.path), error=str(error))


def read_text(path: Path, limits: Limits) -> str:
    try:
        if (size := path.stat().st_size) > limits.file_bytes:
            raise LimitExceeded(f"The file has {size:,} bytes; limits.file_bytes is {limits.file_bytes:,}")
        return decode(path.read_bytes())
    except OSError as error:
        raise InvalidInput(error.strerror) from None
    except UnicodeDecodeError:
        raise InvalidInput("The file is not text in any known encoding") from None


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    # Not splitlines(), which also cuts at characters that JSON allows inside a string.
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def json_object(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.strip().lstrip("\ufeff"), strict=False)  # joined files keep their marks
    except json.JSONDecodeError as error:
        raise InvalidInput(f"Broken JSON at column {error.colno}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InvalidInput("Broken JSON: a number is too long, or the nesting too deep") from None
    if not isinstance(record, dict):
        raise InvalidInput("Each line must hold one JSON object")
    return record


def _read_json_lines(file: File, text: str) -> Iterator[Reading]:
    for number, line in numbered_lines(text):
        where, share = f"{file.path}, line {number}", (len(line) + 1) / (len(text) + 1)
        try:
            yield Reading(where, DocumentInput.parse(_with_extras_as_metadata(json_object(line))), share=share)
        except InvalidInput as error:
            yield Reading(where, error=str(error), share=share)


def _with_extras_as_metadata(record: dict[str, Any]) -> dict[str, Any]:
    """Exports carry columns of their own. They are kept, and can be filtered on."""
    fields: dict[str, Any] = {}
    extras: dict[str, Any] = {}
    for key, value in record.items():
        name = key.strip().lower()
        if name in _FIELDS and name not in fields and not (name == "_id" and "id" in record):
            fields[name] = value
        else:
            extras[key] = value
    if extras and isinstance(metadata := fields.get("metadata") or {}, dict):
        fields["metadata"] = extras | metadata
    return fields


def _read_plain(file: File, text: str, title: str | None = None) -> Iterator[Reading]:
    yield Reading(str(file.path), DocumentInput.parse({"id": file.doc_id, "text": text, "title": title}))


def _read_markdown(file: File, text: str) -> Iterator[Reading]:
    front_matter = _FRONT_MATTER.match(text)
    declared = front_matter and _FRONT_MATTER_TITLE.search(front_matter[0])
    heading = declared or _OPENING_HEADING.match(text, front_matter.end() if front_matter else 0)
    return _read_plain(file, text, heading[heading.lastindex or 0].strip() if heading else None)


_READERS: dict[str, Callable[[File, str], Iterator[Reading]]] = {
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".txt": _read_plain,
    ".text": _read_plain,
    ".md": _read_markdown,
    ".markdown": _read_markdown,
}
