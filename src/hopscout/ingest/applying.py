"""Commits one run of changes: decides each against the stored head, embeds what is new, and retries a lost race."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from hopscout.documents import Outcome
from hopscout.errors import CollectionNotFound, InvalidInput
from hopscout.ingest.changes import Change, State, outcome_of, stored_states
from hopscout.ingest.commit import Committer
from hopscout.ingest.embedding import DocumentEmbedder, Embedded, Wording
from hopscout.ingest.prepared import unpack
from hopscout.ingest.succession import Succession
from hopscout.protocols import TextStore, Vector, VectorStore
from hopscout.records import Generation, Head, Swap, chunk_id, new_id
from hopscout.scope import Scope

_ATTEMPTS = 12
_CHANGED = ("created", "replaced", "deleted")

Embeddings = dict[Wording, Embedded]


class Applier:
    def __init__(self, text: TextStore, vectors: VectorStore, embedder: DocumentEmbedder, committer: Committer) -> None:
        self._text = text
        self._vectors = vectors
        self._embedder = embedder
        self._committer = committer
        self._succession = Succession(text)

    async def apply(self, generation: Generation, changes: Sequence[Change]) -> list[Outcome]:
        """No two changes name the same document."""
        done: dict[str, Outcome] = {}
        overtaken: dict[str, Outcome] = {}  # made on a generation that then retired
        embeddings: Embeddings = {}  # kept across attempts
        for _ in range(_ATTEMPTS):
            if not (pending := [change for change in changes if change.doc_id not in done]):
                break
            stored = await stored_states(self._text, generation, sorted(named_by(pending)))
            # Asked after the read: a retired generation loses heads, and a write must not take that for the truth.
            if (entry := await self._succession.writable(generation)) != generation:
                generation, embeddings = entry, {}
                continue
            outcomes = await self._attempt(entry, pending, stored, embeddings)
            if await self._succession.outlasts(generation, list(outcomes)):
                done |= outcomes
            else:
                overtaken |= {doc_id: outcome for doc_id, outcome in outcomes.items() if outcome.status in _CHANGED}
        return [_final(change.doc_id, overtaken.get(change.doc_id), done.get(change.doc_id)) for change in changes]

    async def store(
        self,
        generation: Generation,
        steps: Sequence[tuple[State, State]],
        embeddings: Embeddings,
        version_for: Callable[[str], str] = lambda doc_id: new_id(),
    ) -> list[Swap | None]:
        """Takes each document from its stored state to the wanted one. None where another write came first."""
        wordings = {(new.content.title, new.content.text) for _, new in steps if new.content and not new.head}
        reusable = [old.head for old, _ in steps if old.head]
        embeddings |= await self._embedder.embed(generation, wordings - embeddings.keys(), reusable, self._vectors)
        swaps = []
        vectors: dict[str, Vector] = {}
        for old, new in steps:
            head = new.head
            if head is None and (content := new.content):
                made, version = embeddings[content.title, content.text], version_for(new.doc_id)
                fields = content.title, content.metadata, content.acl, made.spans, content.text, made.sections
                head = Head(generation.id, new.doc_id, version, *fields)
                vectors |= {chunk_id(version, ordinal): vector for ordinal, vector in enumerate(made.vectors)}
            swaps.append(old.swap_for(head and replace(head, provenance=new.provenance), new.provenance.source_version))
        if displaced := [old.doc_id for old, new in steps if old.head and not new.head]:
            for retired in generation.retired:
                await self._withdraw(retired, displaced)
        swapped = await self._committer.commit(generation, swaps, vectors) if swaps else []
        return [swap if won else None for swap, won in zip(swaps, swapped, strict=True)]

    async def _attempt(
        self, generation: Generation, changes: list[Change], stored: Mapping[str, State], embeddings: Embeddings
    ) -> dict[str, Outcome]:
        """Leaves out the documents that another writer changed first."""
        outcomes: dict[str, Outcome] = {}
        wanted = dict(stored)
        steps = []
        for change in sorted(changes, key=lambda change: change.mail is not None):
            old, mail = stored[change.doc_id], wanted[change.mail].content if change.mail else None
            new = _with_prepared(change, change.decide(old, mail.acl if mail else None), generation, embeddings)
            if isinstance(new, Outcome):
                outcomes[change.doc_id] = new
            elif new.is_at(old):
                outcomes[change.doc_id] = outcome_of(old, old.version)
            else:
                wanted[change.doc_id] = new
                steps.append((old, new))
        for (old, _), swap in zip(steps, await self.store(generation, steps, embeddings), strict=True):
            if swap:
                outcomes[old.doc_id] = outcome_of(old, swap.head.version if swap.head else None)
        return outcomes

    async def _withdraw(self, retired: Generation, doc_ids: list[str]) -> None:
        """A search that began before a switch still reads the retired heads, and must miss what is revoked since."""
        with suppress(CollectionNotFound):
            while heads := await self._text.heads(Scope.for_writer(retired), doc_ids):
                swaps = [Swap(head.doc_id, head.version, None, head.provenance) for head in heads]
                await self._committer.commit(retired, swaps, {})


def named_by(changes: Sequence[Change]) -> set[str]:
    """The documents whose state decides these changes."""
    return {doc_id for change in changes for doc_id in (change.doc_id, change.mail) if doc_id is not None}


def _with_prepared(
    change: Change, new: State | Outcome, generation: Generation, embeddings: Embeddings
) -> State | Outcome:
    if change.prepared and isinstance(new, State) and new.content and not new.head:
        try:
            if embedded := unpack(change.prepared, new.content.text, generation):
                embeddings[new.content.title, new.content.text] = embedded
        except InvalidInput as error:
            return Outcome(id=change.doc_id, status="failed", error=str(error))
    return new


def _final(doc_id: str, before_switch: Outcome | None, last: Outcome | None) -> Outcome:
    if last is None:
        return Outcome(id=doc_id, status="failed", error="Other writes kept changing this document; try again")
    if before_switch and last.status == ("unchanged" if before_switch.version else "not_found"):
        return last.model_copy(update={"status": before_switch.status})  # the reindex had carried it over
    return last
