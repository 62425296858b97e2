"""Every operation, for one caller. The HTTP routes and the in-process agent are thin over this."""

import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, aclosing, suppress
from dataclasses import dataclass
from typing import Any

from hopscout import telemetry
from hopscout.agent.checkup import PROBE_ANSWER_ID, PROBE_DOCUMENTS, PROBE_QUESTION, run_check
from hopscout.documents import (
    Collection,
    Document,
    DocumentInput,
    DocumentPage,
    DocumentPatch,
    DocumentSummary,
    Outcome,
    check_document_id,
    check_metadata,
)
from hopscout.errors import CollectionNotFound, DocumentNotFound, HopscoutError, InvalidInput
from hopscout.events import Event
from hopscout.filters import parse_filter
from hopscout.protocols import DocumentWriter, Searcher, TextStore
from hopscout.records import Generation, new_id
from hopscout.requests import LARGEST_PAGE, GrepRequest, SearchRequest, check_collection_name
from hopscout.results import Check, Degradation, GrepResult, SearchResult, Source
from hopscout.scope import Caller, Scope
from hopscout.settings import Settings
from hopscout.text import encodable, shorten


@dataclass(frozen=True)
class Service:
    settings: Settings
    text: TextStore
    searcher: Searcher
    writer: DocumentWriter
    caller: Caller

    async def search(self, collections: Sequence[str], request: SearchRequest) -> SearchResult:
        with self._deadline_of(request):
            return await self.searcher.search(await self._scope(collections, request.filter), request)

    async def stream(self, collections: Sequence[str], request: SearchRequest) -> AsyncGenerator[Event]:
        async with AsyncExitStack() as cleanup:
            with self._deadline_of(request):  # the searcher takes note of it before its first event
                scope = await self._scope(collections, request.filter)
                events = await cleanup.enter_async_context(aclosing(self.searcher.stream(scope, request)))
                first = await anext(events)
            yield first
            async for event in events:
                yield event

    async def grep(self, collection: str, request: GrepRequest) -> GrepResult:
        request.check(self.settings.limits)
        scope = await self._scope([collection], request.filter)
        limit = request.top_k or self.settings.limits.top_k
        matches = await self.text.grep(scope, request.pattern, limit, self.settings.search.grep_budget_s)
        return GrepResult(
            sources=[Source.of(chunk, collection, 1.0, True, "Matches the pattern.") for chunk in matches.chunks],
            truncated=matches.more,
            degraded=[Degradation.GREP_INCOMPLETE] if matches.out_of_time else [],
        )

    async def read(self, collection: str, doc_id: str) -> Document:
        check_document_id(doc_id, self.settings.limits)
        for head in await self.text.heads(await self._scope([collection]), [doc_id]):
            return Document(
                collection=collection,
                id=head.doc_id,
                version=head.version,
                title=head.title,
                text=head.text or "",
                metadata=head.metadata,
                acl=None if head.acl is None else list(head.acl),
            )
        raise no_document(collection, doc_id)

    async def documents(
        self, collection: str, filter: dict[str, Any] | None, cursor: str | None, limit: int
    ) -> DocumentPage:
        if not 1 <= limit <= LARGEST_PAGE:
            raise InvalidInput(f"limit must be from 1 to {LARGEST_PAGE:,}")
        scope = await self._scope([collection], filter)
        heads = await self.text.list_heads(scope, cursor and encodable(cursor), limit + 1)
        summaries = [
            DocumentSummary(
                id=head.doc_id,
                version=head.version,
                title=head.title,
                metadata=head.metadata,
                acl=None if head.acl is None else list(head.acl),
                chunks=len(head.spans),
            )
            for head in heads[:limit]
        ]
        return DocumentPage(documents=summaries, next_cursor=summaries[-1].id if len(heads) > limit else None)

    async def collections(self) -> list[Collection]:
        return [
            Collection(
                name=generation.name,
                documents=await self.text.count_documents(Scope(self.caller, (generation,))),
                embedder=generation.embedder.model,
                chunk_tokens=generation.chunk_tokens,
            )
            for generation in await self.text.generations(self.caller.tenant)
        ]

    async def add(self, collection: str, records: Sequence[object]) -> list[Outcome]:
        """A bad record fails alone."""
        check_collection_name(collection)
        refused: dict[int, Outcome] = {}
        documents = []
        for position, record in enumerate(records):
            try:
                documents.append(DocumentInput.parse(record).check(self.settings.limits))
            except InvalidInput as error:
                refused[position] = Outcome.refusal(record, error)
        written = iter(await self.writer.add(self.caller.tenant, collection, documents) if documents else [])
        return [refused.get(position) or next(written) for position in range(len(records))]

    async def update(self, collection: str, doc_id: str, patch: DocumentPatch) -> Outcome:
        check_document_id(doc_id, self.settings.limits)
        check_metadata(patch.metadata, self.settings.limits)
        if not patch.model_fields_set:
            raise InvalidInput("Nothing to change: give metadata, acl or both")
        outcome = await self.writer.update(await self._generation(collection), doc_id, patch)
        if outcome.status == "not_found":
            raise no_document(collection, doc_id)
        return outcome

    async def delete(self, collection: str, doc_ids: Sequence[str]) -> list[Outcome]:
        for doc_id in doc_ids:
            check_document_id(doc_id, self.settings.limits)
        return await self.writer.delete(await self._generation(collection), doc_ids)

    async def delete_where(self, collection: str, filter: dict[str, Any] | None) -> int:
        if (condition := parse_filter(filter, self.settings.limits)) is None:
            raise InvalidInput("Deleting by filter needs a filter; to delete everything, drop the collection")
        return await self.writer.delete_where(await self._generation(collection), condition)

    async def repair(self, collection: str) -> int:
        return await self.writer.repair(await self._generation(collection))

    async def drop(self, collection: str) -> None:
        await self.writer.drop(await self._generation(collection))

    async def doctor(self) -> list[Check]:
        """Tries every part with a real call, on a scratch collection that is dropped again."""
        name = f"doctor-{new_id()}"

        async def write() -> str:
            await self.add(name, PROBE_DOCUMENTS)
            return f"Embedded {len(PROBE_DOCUMENTS)} documents with {self.settings.embedder.model} and stored them"

        try:
            checks = [
                await run_check(
                    "writer", write, "Check embedder.model, and text.url and vectors.url or, without them, data_dir."
                )
            ]
            if checks[0].ok:
                checks += await self.searcher.examine(await self._scope([name]), PROBE_QUESTION, PROBE_ANSWER_ID)
        finally:
            with suppress(HopscoutError):
                await self.drop(name)
        return checks

    def _deadline_of(self, request: SearchRequest) -> AbstractContextManager[None]:
        """It runs from here, so time in a queue counts."""
        timeout_s = request.check(self.settings).timeout_s or self.settings.search.timeout_s
        return telemetry.bound(telemetry.deadline, time.time() + timeout_s)

    async def _generation(self, collection: str) -> Generation:
        return (await self._scope([collection])).generations[0]

    async def _scope(self, collections: Sequence[str], filter: dict[str, Any] | None = None) -> Scope:
        condition = parse_filter(filter, self.settings.limits)
        if not collections:
            raise InvalidInput("Name at least one collection")
        for name in collections:
            check_collection_name(name)
        generations = await self.text.generations(self.caller.tenant, collections)
        if missing := sorted(set(collections) - {generation.name for generation in generations}):
            known = ", ".join(generation.name for generation in await self.text.generations(self.caller.tenant))
            hint = f"The collections are: {shorten(known, 200)}" if known else "Ingest documents to create it"
            raise CollectionNotFound(f"There is no collection {missing[0]!r}. {hint}")
        return Scope(self.caller, tuple(generations), condition)


def no_document(collection: str, doc_id: str) -> DocumentNotFound:
    return DocumentNotFound(f"There is no document {shorten(doc_id)!r} in the collection {collection!r}")
