"""Stores files that were sent rather than found, with an outcome for each."""

from contextlib import aclosing
from typing import Literal

from pydantic import BaseModel, Field

from hopscout.documents import Outcome, Text
from hopscout.ingest.feed import Add, feed, read_here
from hopscout.ingest.manifest import Labels
from hopscout.ingest.readers import File
from hopscout.settings import Limits
from hopscout.text import encodable


class FileOutcome(BaseModel):
    name: Text
    status: Literal["stored", "partial", "failed"] = "failed"
    error: Text | None = Field(default=None, description="The first thing that went wrong.")
    documents: list[Outcome] = []
    skipped: list[str] = Field(default=[], description="Attachments of a kind that is not read.")


async def store_file(file: File, labels: Labels, add: Add, limits: Limits) -> FileOutcome:
    result = FileOutcome(name=file.doc_id)
    pieces = ((position, labels.on(reading)) for position, reading in read_here([file], limits))
    async with aclosing(feed(pieces, add)) as results:
        async for batch in results:
            for _, reading, outcome in batch:
                where = encodable(file.doc_id + reading.where.removeprefix(str(file.path)))
                if outcome is None:
                    result.skipped.append(where)
                    continue
                result.documents.append(outcome)
                if outcome.error:
                    outcome.error = f"{where}: {encodable(outcome.error)}"
                    result.error = result.error or outcome.error
    if not result.documents:
        result.error = f"{result.name}: The file holds no documents"
    elif any(outcome.error is None for outcome in result.documents):
        result.status = "partial" if result.error else "stored"
    return result
