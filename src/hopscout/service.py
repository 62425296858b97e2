"""Every operation, for one caller. The HTTP routes and the in-process agent are thin over this.

Roles, quotas and the audit log are applied here, so a face gets them by calling a service made with `during`.
"""

import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, aclosing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from hopscout import telemetry
from hopscout.agent.checkup import PROBE_ANSWER_ID, PROBE_DOCUMENTS, PROBE_QUESTION, run_check
from hopscout.agent.provenance import provenance_of
from hopscout.documents import (
    Collection,
    Document,
    DocumentInput,
    DocumentPage,
    DocumentPatch,
    DocumentSummary,
    Outcome,
    Reindexed,
    check_document_id,
    check_metadata,
)
from hopscout.errors import CollectionNotFound, DocumentNotFound, HopscoutError, InvalidInput
from hopscout.events import Event, ResultEvent
from hopscout.filters import parse_filter
from hopscout.ingest import sync
from hopscout.ingest.manifest import Labels
from hopscout.ingest.readers import File
from hopscout.ingest.uploads import FileOutcome, store_file
from hopscout.protocols import DocumentWriter, Searcher, TextStore
from hopscout.records import Generation, new_id
from hopscout.requests import LARGEST_PAGE, GrepRequest, SearchRequest, check_collection_name
from hopscout.results import Check, Degradation, GrepResult, Provenance, SearchResult, Source, TenantUsage
from hopscout.scope import Caller, Scope
from hopscout.settings import Settings
from hopscout.tenancy.gate import unchecked_visit
from hopscout.tenancy.guard import operation
from hopscout.tenancy.identity import Role
from hopscout.tenancy.visit import Visit
from hopscout.text import encodable, shorten


@dataclass(frozen=True)
class Service:
    settings: Settings
    text: TextStore
    searcher: Searcher
    writer: DocumentWriter
    caller: Caller
    visit: Visit = field(default_factory=unchecked_visit)

    def during(self, visit: Visit) -> "Service":
        return replace(self, caller=visit.identity.caller, visit=visit)

    def require(self, role: Role) -> None:
        """For a face that would otherwise do costly work before the operation that refuses it."""
        self.visit.identity.require(role)

    @operation(Role.READER)
    async def search(self, collections: Sequence[str], request: SearchRequest) -> SearchResult:
        with self._deadline_of(request):
            async with self.visit.searching(request):
                return await self.searcher.search(await self._search_scope(collections, request), request)

    async def stream(self, collections: Sequence[str], request: SearchRequest) -> AsyncGenerator[Event]:
        async with AsyncExitStack() as cleanup:
            arguments = {"collections": collections, "request": request}
            record = await cleanup.enter_async_context(self.visit.operation("search", Role.READER, arguments))
            with self._deadline_of(request):  # the searcher takes note of it before its first event
                await cleanup.enter_async_context(self.visit.searching(request))
                scope = await self._search_scope(collections, request)
                events = await cleanup.enter_async_context(aclosing(self.searcher.stream(scope, request)))
                event = record.note(await anext(events))
            while not isinstance(event, ResultEvent):
                yield event
                event = record.note(await anext(events))
            await anext(events, None)  # so that the searcher ends by itself
        yield event  # only now, with the search audited and its slot free

    @operation(Role.READER)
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

    @operation(Role.READER)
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
                source_version=head.provenance.source_version,
            )
        raise no_document(collection, doc_id)

    @operation(Role.READER)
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
                source_version=head.provenance.source_version,
            )
            for head in heads[:limit]
        ]
        return DocumentPage(documents=summaries, next_cursor=summaries[-1].id if len(heads) > limit else None)

    @operation(Role.READER)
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

    @operation(Role.READER)
    async def provenance(self, collections: Sequence[str]) -> Provenance:
        scope = await self._scope(collections)
        return provenance_of(self.settings, scope.generations, await self.text.count_documents(scope))

    @operation(Role.WRITER)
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
        written = iter(await self._write(collection, documents) if documents else [])
        return [refused.get(position) or next(written) for position in range(len(records))]

    async def upload(self, collection: str, file: File, labels: Labels) -> FileOutcome:
        """Accounted for as the `add` calls that it makes."""
        self.require(Role.WRITER)
        return await store_file(file, labels, partial(self.add, collection), self.settings.limits)

    @operation(Role.WRITER)
    async def compare(self, collection: str, request: sync.Comparison) -> sync.Compared:
        return await sync.compare(self.text, await self._generation(collection), request)

    @operation(Role.WRITER)
    async def prune(self, collection: str, request: sync.Pruning) -> sync.Pruned:
        return await sync.prune(self.text, self.writer, await self._scope([collection]), request)

    @operation(Role.WRITER)
    async def update(self, collection: str, doc_id: str, patch: DocumentPatch) -> Outcome:
        check_document_id(doc_id, self.settings.limits)
        check_metadata(patch.metadata, self.settings.limits)
        if not patch.model_fields_set - {"source_version"}:
            raise InvalidInput("Nothing to change: give metadata, acl or both")
        if self.visit.terms.require_acl and "acl" in patch.model_fields_set and patch.acl is None:
            raise InvalidInput("This tenant requires an ACL on every document, so acl cannot be null")
        outcome = await self.writer.update(await self._generation(collection), doc_id, patch)
        if outcome.status == "not_found":
            raise no_document(collection, doc_id)
        return outcome

    @operation(Role.WRITER)
    async def delete(self, collection: str, doc_ids: Sequence[str], source_version: int | None = None) -> list[Outcome]:
        DocumentPatch.parse({"source_version": source_version})
        for doc_id in doc_ids:
            check_document_id(doc_id, self.settings.limits)
        return await self.writer.delete(await self._generation(collection), doc_ids, source_version)

    @operation(Role.WRITER)
    async def delete_where(self, collection: str, filter: dict[str, Any] | None) -> int:
        if (condition := parse_filter(filter, self.settings.limits)) is None:
            raise InvalidInput("Deleting by filter needs a filter; to delete everything, drop the collection")
        return await self.writer.delete_where(await self._generation(collection), condition)

    @operation(Role.ADMIN)
    async def repair(self, collection: str) -> int:
        return await self.writer.repair(await self._generation(collection))

    @operation(Role.ADMIN)
    async def reindex(self, collection: str) -> Reindexed:
        return await self.writer.reindex(await self._generation(collection))

    @operation(Role.WRITER)
    async def drop(self, collection: str) -> None:
        await self.writer.drop(await self._generation(collection))

    @operation(Role.ADMIN)
    async def erase_tenant(self) -> list[str]:
        return await self.writer.drop_tenant(self.caller.tenant)

    @operation(Role.READER)
    async def usage(self) -> TenantUsage:
        return await self.visit.usage(await self._count_stored() if self.visit.identity.has(Role.WRITER) else None)

    @operation(Role.ADMIN)
    async def doctor(self) -> list[Check]:
        """Tries every part with a real call, on a scratch collection that is dropped again."""
        name = f"doctor-{new_id()}"

        async def write() -> str:
            # Past the tenant's quota and its rule on ACLs: a full tenant is no fault of the writer's.
            await self.writer.add(self.caller.tenant, name, list(map(DocumentInput.parse, PROBE_DOCUMENTS)))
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
                await self.writer.drop(await self._generation(name))
        return checks

    async def _write(self, collection: str, documents: Sequence[DocumentInput]) -> list[Outcome]:
        count_new = partial(self._count_new, collection, {document.id for document in documents})
        async with self.visit.writing(), self.visit.allowance.storing(count_new, self._count_stored):
            return await self.writer.add(self.caller.tenant, collection, documents, self.visit.terms.require_acl)

    async def _count_new(self, collection: str, doc_ids: set[str]) -> int:
        for generation in await self.text.generations(self.caller.tenant, [collection]):
            return len(doc_ids) - len(await self.text.heads(Scope.for_writer(generation), sorted(doc_ids)))
        return len(doc_ids)

    async def _count_stored(self) -> int:
        generations = tuple(await self.text.generations(self.caller.tenant))
        return await self.text.count_documents(Scope(self.caller, generations, ignores_acl=True)) if generations else 0

    def _deadline_of(self, request: SearchRequest) -> AbstractContextManager[None]:
        """It runs from here, so time in a queue counts."""
        timeout_s = request.check(self.settings).timeout_s or self.settings.search.timeout_s
        return telemetry.bound(telemetry.deadline, time.time() + timeout_s)

    async def _generation(self, collection: str) -> Generation:
        return (await self._scope([collection])).generations[0]

    async def _search_scope(self, collections: Sequence[str], request: SearchRequest) -> Scope:
        scope = await self._scope(collections, request.filter)
        if request.principals is None:
            return scope
        # The operation has checked that the caller may name them.
        return replace(scope, caller=Caller(self.caller.tenant, frozenset(request.principals)))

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
