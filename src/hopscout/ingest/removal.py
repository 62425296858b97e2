"""The last step of a sync, which removes what a folder no longer has. In any doubt, it removes less."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from threading import Event

from hopscout.core.origins import key
from hopscout.core.reports import IngestReport
from hopscout.core.sync import Pruned, Pruning
from hopscout.core.text import encodable
from hopscout.ingest.scan import Root
from hopscout.ingest.sources import Remote


@dataclass
class Kept:
    """What a sync must leave. Every name is given as its key."""

    files: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by folder
    families: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    documents: set[str] = field(default_factory=set)
    patched: bool = False  # a document was refused that is, or may be, a patched one, renamed
    misses_patched: bool = False  # a document with a patched ACL has a file that changed or is gone
    unread: list[str] = field(default_factory=list)  # what could not be listed or read, and may be that file


async def remove_missing(
    root: Root,
    kept: Kept,
    prune: Callable[[Pruning], Awaitable[Pruned]],
    scanned_at: float,
    force: bool,
    report: IngestReport,
    stop: Event,
) -> Pruned | None:
    """Removes one root's missing documents, or returns None if it is not safe to."""
    if any(not (entry.name and root.is_folder) for entry in root.listed("problem")):
        return None
    if isinstance(root.tree, Remote) and root.tree.lost_connection:  # what did not arrive may be a renamed file
        report.fail(root.where(), "The connection was lost, so nothing was removed")
        return None
    if not (root.listed("file", "skipped", "ignored") or force or not root.is_folder):
        report.fail(root.where(), "The folder is empty, or not mounted, so nothing was removed; see --force")
        return None
    if not root.listing:  # the manifest, given as a file to store
        return None
    # Another ingest may have found a file that has come since the scan stored, and written nothing.
    scanned = {entry.name for entry in root.listed("file", "secret")}
    again = await asyncio.to_thread(lambda: list(root.tree.walk(stop)))
    new = [entry for entry in again if entry.kind in ("file", "problem") and entry.name not in scanned]
    if failed := next((entry for entry in new if not entry.name), None):
        report.fail(root.where(), f"{failed.reason}; so nothing was removed")
        return None
    kept.unread += map(root.where, new)
    # Were it removed now, the next sync would store the renamed file without the patch.
    if in_doubt := bool(kept.misses_patched and kept.unread and root.is_folder and not force):
        report.notices.append(
            f"{encodable(root.where())}: No document with a patched ACL was removed, since its file may have moved to "
            f"{encodable(kept.unread[0])}, which was not read; see --force"
        )
    names = [entry.name for entry in (*root.listed("problem", "skipped"), *new)]
    pruned = await prune(
        Pruning(
            folder=root.folder.key,
            only=None if root.is_folder else key(root.listing[0].name),
            paths=[*kept.files[root.folder.key], *map(key, names)],
            documents=list(kept.documents),
            families=list(kept.families[root.folder.key]),
            mounts=None if force else list({key(entry.mount) for entry in root.entries if entry.mount}),
            surveyed=scanned_at,
            keep_patched=kept.patched or in_doubt,
        )
    )
    report.removed += pruned.removed
    if pruned.unmounted:
        cause = f"A subfolder is empty or no longer mounted, so {pruned.unmounted:,} of its documents stay"
        report.fail(root.where(), f"{cause}; see --force")
    return pruned
