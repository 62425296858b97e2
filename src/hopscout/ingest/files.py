"""Feeds files to a collection in batches, and accounts for every record."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from hopscout.documents import DocumentInput, Outcome, Text
from hopscout.errors import BodyTooLarge
from hopscout.ingest.readers import File, Reading, list_files, read_file
from hopscout.settings import Limits
from hopscout.text import encodable

_BATCH_DOCUMENTS = 64
_BATCH_CHARACTERS = 200_000

_Add = Callable[[list[DocumentInput]], Awaitable[list[Outcome]]]


class IngestFailure(BaseModel):
    where: Text  # a file's name need not be valid Unicode
    error: Text


class IngestReport(BaseModel):
    """During an ingest, what is safely stored so far; afterwards, the whole account."""

    created: int = 0
    replaced: int = 0
    unchanged: int = 0
    with_acl: int = 0
    failures: list[IngestFailure] = []
    skipped: list[str] = []
    bytes_done: float = 0
    bytes_total: int = 0

    @property
    def stored(self) -> int:
        return self.created + self.replaced + self.unchanged


async def ingest_files(
    paths: Sequence[Path],
    add: _Add,
    limits: Limits,
    defaults: Callable[[DocumentInput], DocumentInput],
    on_progress: Callable[[IngestReport], object],
) -> IngestReport:
    listing = await asyncio.to_thread(list_files, paths)
    report = IngestReport(
        skipped=[encodable(str(path)) for path in listing.skipped], bytes_total=sum(file.size for file in listing.files)
    )
    report.failures += [IngestFailure(where=problem.where, error=str(problem.error)) for problem in listing.problems]
    batches = _batches(listing.files, limits)
    while batch := await asyncio.to_thread(next, batches, None):
        documents = [defaults(reading.document) for reading, _ in batch if reading.document]
        report.with_acl += sum(document.acl is not None for document in documents)
        outcomes = iter(await _send(add, documents) if documents else [])
        for reading, size in batch:
            outcome = next(outcomes) if reading.document else Outcome(id=None, status="failed", error=reading.error)
            if outcome.error:
                report.failures.append(IngestFailure(where=reading.where, error=outcome.error))
            else:
                setattr(report, outcome.status, getattr(report, outcome.status) + 1)
            report.bytes_done += size
        on_progress(report)
    report.bytes_done = report.bytes_total
    return report


async def _send(add: _Add, documents: list[DocumentInput]) -> list[Outcome]:
    try:
        return await add(documents)
    except BodyTooLarge as error:
        if len(documents) == 1:
            return [Outcome.refusal(documents[0], error)]
        half = len(documents) // 2
        return await _send(add, documents[:half]) + await _send(add, documents[half:])


def _batches(files: list[File], limits: Limits) -> Iterator[list[tuple[Reading, float]]]:
    """Readings, each with the bytes that it stands for."""
    batch: list[tuple[Reading, float]] = []
    characters = 0
    first_seen: dict[str, tuple[str, int]] = {}
    for file in files:
        for reading in read_file(file, limits):
            if document := reading.document:
                characters += len(document.text)
                content = hash(repr(document))
                where, first_content = first_seen.setdefault(document.id, (reading.where, content))
                if content != first_content:  # storing it would silently replace the first
                    reading = replace(reading, document=None, error=f"The id {document.id!r} is taken by {where}")
            batch.append((reading, reading.share * file.size))
            if len(batch) == _BATCH_DOCUMENTS or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    if batch:
        yield batch
