"""Takes files to a backend: as an ingest, which reads them on this side, or as uploads."""

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from hopscout.documents import DocumentInput, Outcome
from hopscout.errors import CollectionNotFound, InvalidInput
from hopscout.ingest.manifest import Labels, Manifest
from hopscout.ingest.readers import list_files
from hopscout.ingest.report import IngestReport
from hopscout.ingest.run import Ingest
from hopscout.ingest.sync import Compared, Comparison, Pruned, Pruning
from hopscout.ingest.uploads import FileOutcome
from hopscout.requests import check_collection_name
from hopscout.sdk import portal
from hopscout.sdk.backend import Backend
from hopscout.sdk.http import HttpBackend
from hopscout.settings import Settings

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


class IngestOptions(TypedDict, total=False):
    manifest: PathLike | None
    sync: bool
    source: str | None
    force: bool
    ray: bool | None
    ray_address: str | None


async def ingest(
    backend: Backend,
    settings: Settings,
    paths: Paths,
    collection: str,
    labels: Labels,
    on_progress: Callable[[IngestReport], object],
    *,
    manifest: PathLike | None = None,
    sync: bool = False,
    source: str | None = None,
    force: bool = False,
    ray: bool | None = None,
    ray_address: str | None = None,
) -> IngestReport:
    check_collection_name(collection)
    roots = _listed(paths)
    if source is not None and len(roots) != 1:
        raise InvalidInput("A source names one folder or file")
    if force and not sync:
        raise InvalidInput("Only a sync can be forced")

    async def compare(request: Comparison) -> Compared:
        with suppress(CollectionNotFound):
            return await portal.arun(backend.compare(collection, request))
        return Compared()

    async def prune(request: Pruning) -> Pruned:
        with suppress(CollectionNotFound):
            return await portal.arun(backend.prune(collection, request))
        return Pruned()

    async def add(documents: list[DocumentInput]) -> list[Outcome]:
        return await portal.arun(backend.add(collection, documents))

    labelling = await asyncio.to_thread(Manifest, labels, settings.limits, None if manifest is None else Path(manifest))
    run = await asyncio.to_thread(Ingest, roots, labelling, settings.limits, source)
    if sync:
        await run.pass_over_unchanged(compare)
    if ray is None:
        large = run.report.bytes_total >= settings.ingest.ray_from_bytes
        ray = bool(ray_address) or (large and not isinstance(backend, HttpBackend))
    if ray and run.report.bytes_total:
        from hopscout.jobs.ingest import RayReader

        reader = await portal.arun(RayReader.for_collection(backend, collection, settings, ray_address))
        await run.store(add, on_progress, settings.ingest.writes_at_once, reader.read)
        run.report.nodes = dict(reader.documents_by_node)
    else:
        await run.store(add, on_progress, settings.ingest.writes_at_once)
    if sync:
        await run.remove_missing(prune, force)
    return run.report


async def upload(backend: Backend, paths: Paths, collection: str, labels: Labels) -> list[FileOutcome]:
    check_collection_name(collection)
    listing = await asyncio.to_thread(list_files, _listed(paths))
    outcomes = [await portal.arun(backend.upload(collection, file, labels)) for file in listing.files]
    return outcomes + [FileOutcome(name=each.where, error=f"{each.where}: {each.error}") for each in listing.problems]


def _listed(paths: Paths) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
