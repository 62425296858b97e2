"""Looks over the paths of an ingest: each file's labels, and a fingerprint of all that its documents depend on."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hopscout.ingest.manifest import Labels, Manifest
from hopscout.ingest.origins import key, key_of
from hopscout.ingest.readers import READERS_VERSION, File, Listing, list_files
from hopscout.settings import Limits


@dataclass(frozen=True)
class Entry:
    file: File
    folder: str
    mount: str | None
    labels: Labels
    fingerprint: str | None  # None for a file that cannot be read


@dataclass(frozen=True)
class Root:
    """One of the paths given. A file given alone counts as a file of the folder that it lies in."""

    path: Path
    is_folder: bool
    folder: str
    listing: Listing
    entries: list[Entry]


def survey(path: Path, source: str | None, manifest: Manifest, limits: Limits) -> Root:
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on some bad paths)
    # Links stay unresolved: one that is pointed at each new checkout is still the same folder.
    top = Path(os.path.abspath(path if is_folder else path.parent))  # noqa: PTH100
    folder = key(str(top) if source is None else source)

    @cache
    def mount_above(name: str) -> str | None:
        parent = name.rpartition("/")[0]
        return None if not parent else parent if os.path.ismount(top / parent) else mount_above(parent)

    def entry(file: File) -> Entry:
        labels, mount, content = manifest.labels(file.doc_id), mount_above(file.doc_id), _digest(file, limits)
        return Entry(file, folder, mount, labels, content and key_of(content, labels.fields, mount, READERS_VERSION))

    listing = list_files([path])
    listing.skipped = [other for other in listing.skipped if not manifest.is_at(other)]
    entries = [entry(file) for file in listing.files if not manifest.is_at(file.path)]
    return Root(path, is_folder, folder, listing, entries)


def _digest(file: File, limits: Limits) -> str | None:
    """Of the bytes, since a copy or a checkout changes times, and an edit may keep them."""
    if file.size > limits.file_bytes:
        return None
    try:
        with file.path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError:  # the reader will name the cause
        return None
