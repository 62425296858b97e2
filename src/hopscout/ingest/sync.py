"""The service's half of a sync. The caller says what it has, and so learns nothing of what it may not read."""

from collections import defaultdict
from collections.abc import AsyncIterator

from pydantic import BaseModel, Field

from hopscout.documents import Strict
from hopscout.errors import Unavailable
from hopscout.ingest.origins import Origin, key, keys_upward, seal
from hopscout.protocols import DocumentWriter, TextStore
from hopscout.records import Generation, Head
from hopscout.scope import Scope

_HEADS_A_PAGE = 1000


class Comparison(Strict):
    folder: str
    fingerprints: dict[str, str] = Field(description="By the key of each file's path.")


class Compared(BaseModel):
    current: dict[str, dict[str, str]] = Field(
        default={}, description="For each file that is stored as it is, its documents' ids and content keys."
    )


class Pruning(Strict):
    """What stays of the documents that came from a folder. Every name is given as its key."""

    folder: str
    only: str | None = Field(default=None, description="Look at this file's documents alone.")
    paths: list[str] = Field(description="Files and subfolders whose documents all stay.")
    documents: list[str] = Field(description="Ids that stay.")
    families: list[str] = Field(description="Ids that stay, with their attachments.")
    mounts: list[str] | None = Field(description="What came from any other mount stays. Null waives this.")


class Pruned(BaseModel):
    removed: int = 0
    unmounted: int = Field(default=0, description="Kept, because their file system is not mounted.")
    from_elsewhere: int = Field(default=0, description="Those of other origins that the caller may read.")


async def compare(text: TextStore, generation: Generation, request: Comparison) -> Compared:
    contents: dict[str, dict[str, str]] = defaultdict(dict)
    seals = set()
    async for head, origin in _origins(text, generation):
        if origin and origin.folder == request.folder and (file := key(origin.file)) in request.fingerprints:
            contents[file][head.doc_id] = origin.content
            seals.add((file, head.provenance.fingerprint))
    return Compared(
        current={
            file: documents
            for file, documents in contents.items()
            if (file, seal(request.fingerprints[file], documents.values())) in seals
        }
    )


async def prune(text: TextStore, writer: DocumentWriter, scope: Scope, request: Pruning) -> Pruned:
    [generation] = scope.generations
    paths, documents, families = set(request.paths), set(request.documents), set(request.families)
    result, gone = Pruned(), []
    async for head, origin in _origins(text, generation):
        if origin is None or origin.folder != request.folder or request.only not in (None, key(origin.file)):
            result.from_elsewhere += scope.may_read(head.acl)
        elif (
            key(head.doc_id) in documents
            or not paths.isdisjoint(keys_upward(origin.file))
            or not families.isdisjoint(keys_upward(head.doc_id))
        ):
            continue
        elif origin.mount and request.mounts is not None and key(origin.mount) not in request.mounts:
            result.unmounted += 1
        else:
            gone.append(head.doc_id)
    for start in range(0, len(gone), _HEADS_A_PAGE):
        outcomes = await writer.delete(generation, gone[start : start + _HEADS_A_PAGE])
        result.removed += sum(outcome.status == "deleted" for outcome in outcomes)
        if failed := next((outcome for outcome in outcomes if outcome.error), None):
            raise Unavailable(f"A document that is gone from the folder could not be removed: {failed.error}")
    return result


async def stored_wordings(text: TextStore, generation: Generation) -> set[str]:
    return {origin.wording async for _, origin in _origins(text, generation) if origin}


async def _origins(text: TextStore, generation: Generation) -> AsyncIterator[tuple[Head, Origin | None]]:
    scope, after = Scope.for_writer(generation), None
    while heads := await text.list_heads(scope, after, _HEADS_A_PAGE):
        for head in heads:
            yield head, Origin.load(head.provenance.origin)
        after = heads[-1].doc_id
