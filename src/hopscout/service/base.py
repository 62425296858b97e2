"""What every operation starts from: the parts, the caller, and the caller's scope."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from hopscout.errors import CollectionNotFound, DocumentNotFound, Forbidden, InvalidInput
from hopscout.filters import parse_filter
from hopscout.protocols import DocumentWriter, Searcher, TextStore
from hopscout.records import Generation
from hopscout.requests import check_collection_name
from hopscout.scope import Caller, Scope
from hopscout.settings import Settings
from hopscout.tenancy.gate import unchecked_visit
from hopscout.tenancy.identity import Role
from hopscout.tenancy.visit import Visit
from hopscout.text import shorten


@dataclass(frozen=True)
class Base:
    settings: Settings
    text: TextStore
    searcher: Searcher
    writer: DocumentWriter
    caller: Caller
    visit: Visit = field(default_factory=unchecked_visit)

    def during(self, visit: Visit) -> Self:
        return replace(self, caller=visit.identity.caller, visit=visit)

    def require(self, role: Role) -> None:
        """For a face that would otherwise do costly work before the operation that refuses it."""
        self.visit.identity.require(role)

    async def _count_stored(self) -> int:
        generations = tuple(await self.text.generations(self.caller.tenant))
        return await self.text.count_documents(Scope(self.caller, generations, ignores_acl=True)) if generations else 0

    async def _generation(self, collection: str) -> Generation:
        """For a write."""
        self._refuse_if_attached(collection)
        return (await self._scope([collection])).generations[0]

    def _refuse_if_attached(self, collection: str) -> None:
        if (attachment := self.settings.attached.get(collection)) and attachment.serves(self.caller.tenant):
            raise Forbidden(
                f"The collection {collection!r} is attached, so it is read-only: its own pipeline writes it"
            )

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
        for generation in generations:
            if generation.is_attached and self.visit.terms.require_acl:  # the tenants file may change while we serve
                self.settings.attached[generation.name].check_requires_acl(generation.name, self.caller.tenant)
        return Scope(self.caller, tuple(generations), condition)


def no_document(collection: str, doc_id: str) -> DocumentNotFound:
    return DocumentNotFound(f"There is no document {shorten(doc_id)!r} in the collection {collection!r}")
