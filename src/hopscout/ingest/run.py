"""Runs one ingest: plans which files to read, stores their documents, and removes what a sync finds missing."""

import time
from collections.abc import Awaitable, Callable, Generator, Iterable, Iterator, Sequence
from contextlib import aclosing, closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from threading import Event

from hopscout.core.documents import DocumentInput, Outcome
from hopscout.core.origins import Origin, acl_key, checksum, content_key, key, metadata_key, wording_key
from hopscout.core.reports import IngestReport
from hopscout.core.sync import Compared, Comparison, IncomingDocuments, Pruned, Pruning, Renames
from hopscout.core.text import encodable
from hopscout.ingest.arrivals import ask_for_renames
from hopscout.ingest.downloads import Downloads
from hopscout.ingest.feed import Add, FileResult, Reader, feed, read_files
from hopscout.ingest.labels import label
from hopscout.ingest.manifest import Manifest
from hopscout.ingest.removal import Kept, remove_missing
from hopscout.ingest.scan import Root, ScannedFile, ScanOptions, scan
from hopscout.ingest.sources import Remote
from hopscout.readers import File, ReadResult, read_file
from hopscout.readers.formats import may_hold_records
from hopscout.readers.secrets import is_secret
from hopscout.readers.tables.fields import LACKS_FIELD, is_named
from hopscout.settings import Limits

_FILES_A_COMPARISON = 100_000
_UNFINISHED_FOR_S = 24 * 3600  # a broken file may still be being copied or saved; an older one will stay broken

Compare = Callable[[Comparison], Awaitable[Compared]]


class Ingest:
    """One ingest. Call `plan`, then `store`, and for a sync `remove_missing`. `report` fills as they run."""

    def __init__(
        self,
        sources: Sequence[Path | Remote],
        manifest: Manifest,
        limits: Limits,
        options: ScanOptions | None = None,
        *,
        sync: bool = False,
        take_over: bool = False,
        stop: Event | None = None,
    ) -> None:
        """Lists and hashes the files. It blocks until that is done, or until `stop` is set."""
        self._stop = stop or Event()
        self._roots = roots = scan(sources, options or ScanOptions(), manifest, limits, self._stop)
        self._only_metadata = manifest.only_metadata
        self._limits = limits
        self._sync = sync
        self._take_over = take_over
        self._to_read = [entry for root in roots for entry in root.entries]
        self._alone = {entry.file.where for root in roots if not root.is_folder for entry in root.entries}
        self._downloads = Downloads()
        self._first_seen: dict[str, tuple[str, str, ScannedFile]] = {}  # by id: where, its content key, and its file
        self._inherited_acls: dict[str, list[str]] = {}  # by id, the ACL that a renamed document keeps
        self._reread: set[str] = set()  # files that are as they were, but were stored by other readers
        self._kept = Kept()
        self._found_fields = False  # whether some file has the fields that were named

        self.report = IngestReport(bytes_total=sum(map(self._size_to_read, self._to_read)))
        names = [entry.file.doc_id for entry in self._to_read]
        self.report.not_in_manifest, self.report.only_in_manifest = manifest.mismatches(names)
        self.report.notices += manifest.notices
        for root in roots:
            self._report_listing(root)

    def close(self) -> None:
        self._downloads.close()

    async def plan(self, compare: Compare) -> None:
        """Finds the files that can be passed over, and the restricted documents that have been renamed."""
        self._to_read = []
        current: dict[str, list[str]] = {root.folder.key: [] for root in self._roots if root.is_folder}
        changed: list[ScannedFile] = []
        restricted = patched = 0  # documents of files that have changed or gone
        for root in self._roots:
            if not (self._sync or root.is_folder or isinstance(root.tree, Remote)):
                self._to_read += root.entries
                continue
            for start in range(0, len(root.entries) or 1, _FILES_A_COMPARISON):
                entries = root.entries[start : start + _FILES_A_COMPARISON]
                compared = await self._plan_files(root, entries, compare)
                if root.is_folder:
                    current[root.folder.key] += compared.current
                    changed += [entry for entry in entries if key(entry.file.doc_id) not in compared.current]
                    restricted += (start == 0) * compared.in_folder.documents - compared.in_current.documents
                    patched += (start == 0) * compared.in_folder.patched - compared.in_current.patched
        self._kept.misses_patched = patched > 0
        if patched or (restricted and any("acl" not in entry.labels.model_fields_set for entry in changed)):

            async def ask(arrivals: IncomingDocuments) -> Renames:
                return (await compare(Comparison(arrivals=arrivals))).renames

            self._inherited_acls = await ask_for_renames(ask, current, self._documents_of(changed))

    async def store(
        self, add: Add, on_progress: Callable[[IngestReport], object], at_once: int = 1, read: Reader = read_files
    ) -> None:
        """Reads the planned files with `read`, and writes their documents with `add`."""
        report = self.report
        async with aclosing(feed(self._prepared(read), add, at_once)) as sent:
            async for batch in sent:
                for position, result, outcome in batch:
                    report.bytes_done += result.share * self._size_to_read(self._to_read[position])
                    self._count(result, outcome)
                on_progress(report)
        if not self._found_fields:
            self._report_missing_fields()
        report.bytes_done = report.bytes_total

    async def remove_missing(
        self, prune: Callable[[Pruning], Awaitable[Pruned]], scanned_at: float, force: bool
    ) -> None:
        """Deletes the stored documents that their folder no longer has.

        It runs last, so that a document which moved to another file is never absent.
        """
        self._kept.unread += [root.where(entry) for root in self._roots for entry in root.listed("problem")]
        self._kept.unread += [entry.file.where for entry in self._to_read if self._did_not_open(entry)]
        for root in self._roots:
            pruned = await remove_missing(root, self._kept, prune, scanned_at, force, self.report, self._stop)
            if pruned and len(self._roots) == 1:
                self.report.from_elsewhere = pruned.from_elsewhere

    def _did_not_open(self, entry: ScannedFile) -> bool:
        failed = entry.content is None or entry.file.where in self._downloads.failed
        return failed and entry.file.size <= self._limits.file_bytes

    def _size_to_read(self, entry: ScannedFile) -> int:
        """A file over the limit is never opened, so it is no reason to start Ray."""
        return entry.file.size if entry.file.size <= self._limits.file_bytes else 0

    def _report_missing_fields(self) -> None:
        """Fails an ingest none of whose files has the named fields, and keeps a sync from removing their records."""
        tables = [entry for root in self._roots for entry in root.entries if may_hold_records(entry.file.doc_id)]
        if lack := next((notice for notice in self.report.notices if LACKS_FIELD in notice), None):
            self.report.fail(self._roots[0].where(), f"No file has the fields that were named. {lack}")
            for entry in tables:
                self._kept.files[entry.folder.key].add(key(entry.file.doc_id))

    def _report_listing(self, root: Root) -> None:
        report = self.report
        report.ignored += len(root.listed("ignored"))
        for entry in root.listed("skipped", "secret"):
            self._report_skip(root.where(entry), entry.reason, is_alone=not root.is_folder)
        links_out = [encodable(root.where(entry)) for entry in root.listed("link_out")]
        report.links_out += links_out
        report.skipped += links_out
        for entry in root.listed("problem"):
            report.fail(root.where(entry), str(entry.reason))

    def _report_skip(self, where: str, reason: str | None, is_alone: bool) -> None:
        if is_alone:
            return self.report.fail(where, reason or "It holds nothing that Hopscout reads")
        self.report.skipped.append(where := encodable(where))
        if is_secret(reason):
            self.report.secrets.append(where)
        if reason:
            self.report.skip_reasons[where] = encodable(reason)

    def _count(self, result: ReadResult, outcome: Outcome | None) -> None:
        report = self.report
        report.with_acl += bool(result.document and result.document.acl is not None)
        report.notices += [encodable(f"{result.where}: {each}") for each in (result.notice or "").splitlines()]
        if result.skipped:
            self._report_skip(result.where, result.reason, result.where in self._alone)
        elif outcome is None:  # a record that was given twice
            report.unchanged += 1
        elif outcome.error:
            report.fail(result.where, outcome.error)
            self._kept.patched |= outcome.id in self._inherited_acls
        else:
            if outcome.id in self._inherited_acls and outcome.status in ("created", "replaced"):
                report.renamed.append(outcome.id)
            setattr(report, outcome.status, getattr(report, outcome.status) + 1)

    async def _plan_files(self, root: Root, entries: list[ScannedFile], compare: Compare) -> Compared:
        by_key = {key(entry.file.doc_id): entry for entry in entries}
        fingerprints = {file: entry.fingerprint for file, entry in by_key.items() if entry.fingerprint}
        compared = await compare(Comparison(folder=root.folder.key, fingerprints=fingerprints))
        patched = set(compared.patched)
        for entry in entries:
            contents = compared.current.get(file := key(entry.file.doc_id))
            # Without a sync, a file is written again so as to undo its patches, and only that is worth a download.
            if contents and (self._sync or (entry.remote and file not in patched)):
                self._skip_unchanged(entry, contents)
            else:
                self._to_read.append(entry)
        if self._sync and (unsure := patched - compared.current.keys()):
            earlier = {file: by_key[file].earlier_fingerprints() for file in unsure}
            files = list(earlier)
            for start in range(0, len(files), _FILES_A_COMPARISON // 10):
                some = files[start : start + _FILES_A_COMPARISON // 10]
                request = Comparison(
                    folder=root.folder.key,
                    fingerprints={file: fingerprints[file] for file in some},
                    earlier={file: earlier[file] for file in some},
                )
                self._reread |= {by_key[file].file.where for file in (await compare(request)).current}
        return compared

    def _skip_unchanged(self, entry: ScannedFile, contents: dict[str, str]) -> None:
        where = entry.file.where
        self._first_seen |= {doc_id: (where, content, entry) for doc_id, content in contents.items()}
        self._kept.files[entry.folder.key].add(key(entry.file.doc_id))
        self._found_fields |= may_hold_records(entry.file.doc_id)  # no table gets a checksum before they are found
        self.report.unchanged += len(contents)
        self.report.bytes_total -= entry.file.size

    def _label(self, entry: ScannedFile, result: ReadResult) -> ReadResult:
        return label(result, entry.labels, entry.acl_problem, self._only_metadata)

    def _documents_of(self, entries: list[ScannedFile]) -> Iterator[tuple[File, DocumentInput]]:
        with closing(self._downloads.files(entries, keep=True)) as files:
            for entry, file in zip(entries, files, strict=True):
                for result in read_file(file, self._limits):
                    if self._stop.is_set():
                        return
                    if document := self._label(entry, result).document:
                        yield file, document

    def _prepared(self, read: Reader) -> Generator[FileResult]:
        with closing(self._downloads.files(self._to_read)) as files, closing(read(files, self._limits)) as items:
            for position, group in groupby(items, key=lambda item: item[0]):
                for result in self._prepare(self._to_read[position], (result for _, result in group)):
                    yield position, result

    def _prepare(self, entry: ScannedFile, results: Iterable[ReadResult]) -> Iterator[ReadResult]:
        """Labels a file's documents, records their origin, and refuses an id that is used twice.

        The last document is held back, so that it can carry the checksum of a file that had no fault.
        """
        last, contents, faultless = None, [], True
        for result in (self._label(entry, each) for each in results):
            self._found_fields |= result.by_named_fields
            if document := result.document:
                origin = _origin(entry, content_key(document), wording_key(document), acl_key(document.acl))
                origin.metadata = metadata_key(document.metadata)
                origin.same_file = entry.file.where in self._reread or None
                self._kept.documents.add(key(document.id))
                where, content, first = self._first_seen.get(document.id, ("", None, None))
                # Between two folders the writer decides, since either may own the id.
                if first is None or (content != origin.content and self._has_other_owner(origin, first)):
                    self._first_seen.setdefault(document.id, (result.where, origin.content, entry))
                    contents.append(origin.content)
                    yield from filter(None, [last])
                    last = replace(result, document=self._to_send(document, origin))
                    continue
                taken = f"The id {document.id!r} is taken by {where}"  # storing it would silently replace the first
                result = replace(result, document=None, error=None if content == origin.content else taken)
                faultless = False  # or it would not be read again when the first has gone
            elif result.error:
                self._keep_stored(entry, result.doc_id)
                self._kept.patched |= result.lacks_acl
                if result.where == entry.file.where and _is_recent(entry.file):
                    self._kept.unread.append(result.where)
                faultless = False
            elif result.reason and not is_secret(result.reason) and (result.doc_id or result.where == entry.file.where):
                self._keep_stored(entry, result.doc_id)
            yield result
        if is_named(entry.file.fields) and may_hold_records(entry.file.doc_id):
            faultless &= self._found_fields  # the names may be wrong, and then the next sync must fail too
        if last and last.document and faultless and entry.fingerprint:
            stamped = last.document.model_copy(update={"fingerprint": checksum(entry.fingerprint, contents)})
            last = replace(last, document=stamped)
        yield from filter(None, [last])

    def _has_other_owner(self, origin: Origin, first: ScannedFile) -> bool:
        return not (self._take_over or origin.may_replace(_origin(first, "", "", "")))

    def _to_send(self, document: DocumentInput, origin: Origin) -> DocumentInput:
        changes: dict[str, object] = {"origin": origin.dump()}
        if self._take_over:
            changes["take_over"] = True
        if document.id in self._inherited_acls:
            changes["acl"] = self._inherited_acls[document.id]
        elif self._sync:
            changes["keep_patches"] = True
        if self._sync and document.children is not None:
            changes["children"] = None  # its own removals take the others, and count them
        return document.model_copy(update=changes)

    def _keep_stored(self, entry: ScannedFile, doc_id: str | None) -> None:
        """Keeps a sync from deleting the stored copy of a file or document that could not be read."""
        if doc_id is None:
            self._kept.files[entry.folder.key].add(key(entry.file.doc_id))
        else:
            self._kept.families[entry.folder.key].add(key(doc_id))


def _is_recent(file: File) -> bool:
    return file.modified is not None and time.time() - file.modified < _UNFINISHED_FOR_S


def _origin(entry: ScannedFile, content: str, wording: str, acl: str) -> Origin:
    folder = {"folder": entry.folder.key, "path": entry.folder.path, "source": entry.folder.source}
    file = {"file": entry.file.doc_id, "mount": entry.mount}
    return Origin.model_validate(folder | file | {"content": content, "wording": wording, "acl": acl})
