"""The embedded engines raise bare exceptions for a full disk or a damaged file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hopscout.errors import StorageError


@contextmanager
def as_storage_error(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise StorageError(f"Cannot use {path}: {error}") from error
