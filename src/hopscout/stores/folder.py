"""The embedded data folder: its format version and its one owner."""

import json
import os
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from hopscout.errors import DataFolderBusy, StorageError
from hopscout.records import FORMAT_VERSION


@dataclass(frozen=True)
class Owner:
    pid: int
    command: str
    url: str | None = None


class OwnerServes(DataFolderBusy):
    """The folder is taken by a service, which the caller can use instead."""

    def __init__(self, message: str, url: str = "") -> None:
        super().__init__(message)
        self.url = url


class DataFolder:
    """Holds the folder's lock from construction to `release`. The system frees it if the process dies."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path / "owner.lock", blocking=False, thread_local=False)
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise self._busy() from None
        except OSError as error:
            raise StorageError(f"Cannot use {path} as the data folder: {error.strerror}") from None
        self.owned_since = time.time()
        try:
            self.announce(url=None)
            self._check_format()
        except BaseException:
            self.release()
            raise

    def announce(self, url: str | None) -> None:
        command = " ".join([Path(sys.argv[0]).name, *sys.argv[1:2]])
        self._write("owner.json", asdict(Owner(os.getpid(), command, url)))

    def release(self) -> None:
        if self._lock.is_locked:  # or the record would be the next owner's
            (self.path / "owner.json").unlink(missing_ok=True)
            self._lock.release()

    def _busy(self) -> DataFolderBusy:
        try:
            owner = Owner(**json.loads((self.path / "owner.json").read_bytes()))
        except FileNotFoundError:
            return DataFolderBusy(f"The data folder {self.path} is in use by a process that is starting or stopping")
        held = f"The data folder {self.path} is in use by process {owner.pid} ({owner.command})"
        if owner.url:
            return OwnerServes(f"{held}, which serves it at {owner.url}", owner.url)
        return DataFolderBusy(f"{held}. Wait for it, or run `hopscout serve` so that processes can share it")

    def _check_format(self) -> None:
        marker = self.path / "format.json"
        if not marker.exists():
            self._write(marker.name, {"format_version": FORMAT_VERSION})
        try:
            found = int(json.loads(marker.read_bytes())["format_version"])
        except (ValueError, KeyError, TypeError):
            raise StorageError(f"{marker} is damaged: it should name the folder's format_version") from None
        check_format(found, f"The data folder {self.path}")

    def _write(self, name: str, content: dict[str, object]) -> None:
        draft = self.path / f"{name}.draft"
        with draft.open("w") as file:
            json.dump(content, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / name)


def check_format(found: int, what: str) -> None:
    if found > FORMAT_VERSION:
        raise StorageError(
            f"{what} has format version {found}, and this Hopscout reads up to {FORMAT_VERSION}. Upgrade Hopscout"
        )
