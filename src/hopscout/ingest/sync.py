"""The service's half of a sync. The caller says what it has, and learns nothing of documents that it does not have."""

import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from dataclasses import replace

from pydantic import BaseModel, Field

from hopscout.documents import Strict
from hopscout.errors import Unavailable
from hopscout.ingest.origins import Origin, key, keys_upward, seal
from hopscout.ingest.renames import Arrivals, Renames, find_renames
from hopscout.protocols import DocumentWriter, TextStore
from hopscout.records import Generation, Head
from hopscout.scope import Scope

_HEADS_A_PAGE = 1000


class Comparison(Strict):
    folder: str | None = Field(default=None, description="Without one, no files are compared.")
    fingerprints: dict[str, str] = Field(default={}, description="By the key of each file's path.")
    arrivals: Arrivals | None = Field(default=None, description="In place of a folder, to look for renames.")


class Restricted(BaseModel):
    """Counts of the documents that have an ACL, and of those whose file was not labelled with it."""

    documents: int = 0
    patched: int = 0


class Compared(BaseModel):
    current: dict[str, dict[str, str]] = Field(
        default={}, description="For each file that is stored as it is, its documents' ids and content keys."
    )
    in_folder: Restricted = Restricted()
    in_current: Restricted = Restricted()
    renames: Renames = Renames()
    now: float = Field(default_factory=time.time, description="The service's clock.")


class Pruning(Strict):
    """What stays of the documents that came from a folder. Every name is given as its key."""

    folder: str
    only: str | None = Field(default=None, description="Look at this file's documents alone.")
    paths: list[str] = Field(description="Files and subfolders whose documents all stay.")
    documents: list[str] = Field(description="Ids that stay.")
    families: list[str] = Field(description="Ids that stay, with their attachments.")
    mounts: list[str] | None = Field(description="What came from any other mount stays. Null waives this.")
    surveyed: float | None = Field(default=None, description="What was written since this reading of `now` stays.")
    keep_patched: bool = Field(default=False, description="What has a patched ACL stays.")


class Pruned(BaseModel):
    removed: int = 0
    unmounted: int = Field(default=0, description="Kept, because their file system is not mounted.")
    from_elsewhere: int = Field(default=0, description="Those of other origins that the caller may read.")


async def compare(text: TextStore, generation: Generation, request: Comparison) -> Compared:
    if request.arrivals:
        return Compared(renames=await _renames(text, generation, request.arrivals))
    if request.folder is None:
        return Compared()
    contents: dict[str, dict[str, str]] = defaultdict(dict)
    seals = set()
    restricted: Counter[str] = Counter()
    patched: Counter[str] = Counter()
    async for head, origin in _origins(text, generation):
        if origin and origin.folder == request.folder:
            if (file := key(origin.file)) in request.fingerprints:
                contents[file][head.doc_id] = origin.content
                seals.add((file, head.provenance.fingerprint))
            if head.acl is not None:
                restricted[file] += 1
                patched[file] += origin.is_patched(head)
    current = {
        file: documents
        for file, documents in contents.items()
        if (file, seal(request.fingerprints[file], documents.values())) in seals
    }
    return Compared(
        current=current,
        in_folder=Restricted(documents=restricted.total(), patched=patched.total()),
        in_current=Restricted(documents=sum(restricted[f] for f in current), patched=sum(patched[f] for f in current)),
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
            or (request.surveyed is not None and (origin.written or 0) > request.surveyed)
            or (request.keep_patched and origin.is_patched(head))
        ):
            continue
        elif origin.mount and request.mounts is not None and key(origin.mount) not in request.mounts:
            result.unmounted += 1
        else:
            gone.append(replace(head, spans=(), sections=(), locations=()))
    while gone:  # from the end, so that attachments are counted before their mail takes them along
        outcomes = await writer.delete_listed(generation, gone[-_HEADS_A_PAGE:])
        del gone[-_HEADS_A_PAGE:]
        result.removed += sum(outcome.status == "deleted" for outcome in outcomes)
        if failed := next((outcome for outcome in outcomes if outcome.error), None):
            raise Unavailable(f"A document that is gone from the folder could not be removed: {failed.error}")
    return result


async def stored_wordings(text: TextStore, generation: Generation) -> set[str]:
    return {origin.wording async for _, origin in _origins(text, generation) if origin}


async def _renames(text: TextStore, generation: Generation, arrivals: Arrivals) -> Renames:
    current = {folder: set(files) for folder, files in arrivals.current.items()}
    changed = {
        head.doc_id: origin
        async for head, origin in _origins(text, generation)
        if origin and origin.folder in current and key(origin.file) not in current[origin.folder]
    }
    return await find_renames(text, generation, changed, arrivals.documents)


async def _origins(text: TextStore, generation: Generation) -> AsyncIterator[tuple[Head, Origin | None]]:
    scope, after = Scope.for_writer(generation), None
    while heads := await text.list_heads(scope, after, _HEADS_A_PAGE):
        for head in heads:
            yield head, Origin.load(head.provenance.origin)
        after = heads[-1].doc_id
