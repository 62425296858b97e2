"""What a write, a patch or a deletion makes of the document that is stored."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hopscout.documents import DocumentInput, DocumentPatch, Outcome, Prepared
from hopscout.filters import Condition, entries, matches
from hopscout.protocols import TextStore
from hopscout.records import Acl, Generation, Head, Provenance, Swap
from hopscout.scope import Scope


@dataclass(frozen=True)
class Content:
    title: str
    text: str
    metadata: dict[str, Any]
    acl: Acl

    def equals(self, other: "Content") -> bool:
        # Through JSON, because Python holds True equal to 1, and a filter does not.
        return self == other and json.dumps(self.metadata, sort_keys=True) == json.dumps(other.metadata, sort_keys=True)


@dataclass(frozen=True)
class State:
    """A document as it is stored, or should be. With no content, a source version is its tombstone."""

    doc_id: str
    content: Content | None = None
    provenance: Provenance = Provenance()  # noqa: RUF009 (frozen)
    head: Head | None = None  # set if the stores hold this content

    @property
    def version(self) -> str | None:
        return self.head.version if self.head else None

    def is_at(self, stored: "State") -> bool:
        same_content = self.head is not None if self.content else stored.content is None
        return same_content and self.provenance == stored.provenance

    def swap_for(self, head: Head | None, tombstone: int | None) -> Swap:
        return Swap(self.doc_id, self.version, head, self.provenance, None if head else tombstone)


async def stored_states(text: TextStore, generation: Generation, doc_ids: Sequence[str]) -> dict[str, State]:
    states = {
        head.doc_id: State(
            head.doc_id, Content(head.title, head.text or "", head.metadata, head.acl), head.provenance, head
        )
        for head in await text.heads(Scope.for_writer(generation), doc_ids)
    }
    absent = [doc_id for doc_id in doc_ids if doc_id not in states]
    tombstones = await text.tombstones(generation, absent) if absent else {}
    return states | {doc_id: State(doc_id, None, Provenance(tombstones.get(doc_id))) for doc_id in absent}


@dataclass(frozen=True)
class Change:
    doc_id: str
    # From what is stored, and the ACL that a new document inherits, to what should be.
    apply: Callable[[State, Acl], State]
    source_version: int | None = None
    mail: str | None = None  # the document that this one is attached to
    needs_acl: bool = False
    prepared: Prepared | None = None

    @classmethod
    def write(cls, document: DocumentInput, needs_acl: bool) -> "Change":
        def apply(old: State, inherited: Acl) -> State:
            acl = _acl(document, old.content.acl if old.content else inherited)
            content = Content(document.title or "", document.text, document.metadata or {}, acl)
            return State(old.doc_id, content, Provenance(None, document.origin, document.fingerprint))

        mail = mail_of(document.id, document.metadata or {})
        return cls(document.id, apply, document.source_version, mail, needs_acl, document.prepared)

    @classmethod
    def patch(cls, doc_id: str, patch: DocumentPatch) -> "Change":
        def apply(old: State, _: Acl) -> State:
            if old.content is None:
                return old
            metadata = (patch.metadata or {}) if "metadata" in patch.model_fields_set else old.content.metadata
            return replace(old, content=replace(old.content, metadata=metadata, acl=_acl(patch, old.content.acl)))

        return cls(doc_id, apply, patch.source_version)

    @classmethod
    def deletion(cls, doc_id: str, source_version: int | None = None, only_if: Condition | None = None) -> "Change":
        def apply(old: State, _: Acl) -> State:
            spared = only_if is not None and old.content and not matches(only_if, list(entries(old.content.metadata)))
            return old if spared else State(doc_id)

        return cls(doc_id, apply, source_version)

    def decide(self, old: State, inherited: Acl) -> State | Outcome:
        """The state to store, which may be the old one, or a refusal."""
        new = self.apply(old, inherited)
        if new is old:
            return old
        same = new.content.equals(old.content) if new.content and old.content else new.content is old.content
        given, stored = self.source_version, old.provenance.source_version
        # An equal version may repeat itself, or delete. Anything else would undo a change that carried no version.
        if (
            given is not None
            and stored is not None
            and (given < stored or (given == stored and new.content and not same))
        ):
            return Outcome(id=self.doc_id, status="stale", version=old.version, source_version=stored)
        if self.needs_acl and new.content and new.content.acl is None:
            return Outcome(
                id=self.doc_id, status="failed", error="This tenant requires an ACL on every document: give acl"
            )
        provenance = replace(new.provenance, source_version=stored if given is None else given)
        return State(self.doc_id, new.content, provenance, old.head if same else None)


def mail_of(doc_id: str, metadata: Mapping[str, Any]) -> str | None:
    mail = metadata.get("attachment_of")
    return mail if mail and isinstance(mail, str) and doc_id.startswith(f"{mail}/") else None


def outcome_of(old: State, version: str | None) -> Outcome:
    """Of a change that left the document at `version`."""
    if version is None:
        return Outcome(id=old.doc_id, status="deleted" if old.head else "not_found")
    if version == old.version:
        return Outcome(id=old.doc_id, status="unchanged", version=version)
    return Outcome(id=old.doc_id, status="replaced" if old.head else "created", version=version)


def _acl(source: DocumentInput | DocumentPatch, otherwise: Acl) -> Acl:
    if "acl" not in source.model_fields_set:
        return otherwise
    return None if source.acl is None else tuple(dict.fromkeys(source.acl))
