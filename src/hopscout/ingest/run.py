"""One ingest: what there is to read, what became of it, and what a sync may then remove."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Generator, Iterable, Iterator, Sequence
from contextlib import aclosing, closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from hopscout.ingest.feed import Add, Piece, Reader, feed, read_here
from hopscout.ingest.manifest import Manifest
from hopscout.ingest.origins import Origin, content_key, key, seal, wording_key
from hopscout.ingest.readers import Reading
from hopscout.ingest.report import IngestReport
from hopscout.ingest.survey import Entry, Root, survey
from hopscout.ingest.sync import Compared, Comparison, Pruned, Pruning
from hopscout.settings import Limits
from hopscout.text import encodable

_FILES_A_COMPARISON = 100_000


class Ingest:
    def __init__(self, paths: Sequence[Path], manifest: Manifest, limits: Limits, source: str | None = None) -> None:
        """Blocks while it lists and hashes the files."""
        self._limits = limits
        self._roots = [survey(path, source, manifest, limits) for path in paths]
        self._to_read = [entry for root in self._roots for entry in root.entries]
        self._first_seen: dict[str, tuple[str, str]] = {}  # by id: where, and its content key
        # What a sync must leave, by folder.
        self._whole_files: dict[str, set[str]] = defaultdict(set)
        self._documents: dict[str, set[str]] = defaultdict(set)
        self._families: dict[str, set[str]] = defaultdict(set)

        self.report = IngestReport(bytes_total=sum(entry.file.size for entry in self._to_read))
        names = [entry.file.doc_id for entry in self._to_read]
        self.report.not_in_manifest, self.report.only_in_manifest = manifest.mismatches(names)
        for root in self._roots:
            self.report.skipped += [encodable(str(path)) for path in root.listing.skipped]
            for problem in root.listing.problems:
                self.report.fail(problem.where, str(problem.error))

    async def pass_over_unchanged(self, compare: Callable[[Comparison], Awaitable[Compared]]) -> None:
        self._to_read = []
        for root in self._roots:
            for start in range(0, len(root.entries), _FILES_A_COMPARISON):
                entries = root.entries[start : start + _FILES_A_COMPARISON]
                fingerprints = {key(entry.file.doc_id): entry.fingerprint for entry in entries if entry.fingerprint}
                compared = await compare(Comparison(folder=root.folder, fingerprints=fingerprints))
                for entry in entries:
                    if contents := compared.current.get(key(entry.file.doc_id)):
                        self._pass_over(entry, contents)
                    else:
                        self._to_read.append(entry)

    async def store(
        self, add: Add, on_progress: Callable[[IngestReport], object], at_once: int = 1, read: Reader = read_here
    ) -> None:
        report = self.report
        async with aclosing(feed(self._stamped(read), add, at_once)) as results:
            async for batch in results:
                for position, reading, outcome in batch:
                    report.bytes_done += reading.share * self._to_read[position].file.size
                    report.with_acl += bool(reading.document and reading.document.acl is not None)
                    if reading.skipped:
                        report.skipped.append(encodable(reading.where))
                    elif outcome is None:  # a record that was given twice
                        report.unchanged += 1
                    elif outcome.error:
                        report.fail(reading.where, outcome.error)
                    else:
                        setattr(report, outcome.status, getattr(report, outcome.status) + 1)
                on_progress(report)
        report.bytes_done = report.bytes_total

    async def remove_missing(self, prune: Callable[[Pruning], Awaitable[Pruned]], force: bool) -> None:
        """Last of all, so that a document which moved to another file is never absent."""
        for root in self._roots:
            unread = [Path(problem.where) for problem in root.listing.problems]
            if root.path in unread:
                continue
            if not (root.entries or root.listing.skipped or force):
                self.report.fail(root.path, "The folder is empty, or not mounted, so nothing was removed; see --force")
                continue
            unread += root.listing.skipped
            pruned = await prune(
                Pruning(
                    folder=root.folder,
                    only=None if root.is_folder else key(root.path.name),
                    paths=[*self._whole_files[root.folder], *_keys_below(root, unread)],
                    documents=list(self._documents[root.folder]),
                    families=list(self._families[root.folder]),
                    mounts=None if force else list({key(entry.mount) for entry in root.entries if entry.mount}),
                )
            )
            self.report.removed += pruned.removed
            if len(self._roots) == 1:
                self.report.from_elsewhere = pruned.from_elsewhere
            if pruned.unmounted:
                cause = f"A subfolder is empty or no longer mounted, so {pruned.unmounted:,} of its documents stay"
                self.report.fail(root.path, f"{cause}; see --force")

    def _pass_over(self, entry: Entry, contents: dict[str, str]) -> None:
        where = str(entry.file.path)
        self._first_seen |= {doc_id: (where, content) for doc_id, content in contents.items()}
        self._whole_files[entry.folder].add(key(entry.file.doc_id))
        self.report.unchanged += len(contents)
        self.report.bytes_total -= entry.file.size

    def _stamped(self, read: Reader) -> Generator[Piece]:
        with closing(read([entry.file for entry in self._to_read], self._limits)) as pieces:
            for position, group in groupby(pieces, key=lambda piece: piece[0]):
                for reading in self._stamp(self._to_read[position], (reading for _, reading in group)):
                    yield position, reading

    def _stamp(self, entry: Entry, readings: Iterable[Reading]) -> Iterator[Reading]:
        """Gives each document its labels and origin. The last is held back, to carry the seal of a faultless file."""
        last, contents, faultless = None, [], True
        for reading in map(entry.labels.on, readings):
            if document := reading.document:
                content = content_key(document)
                self._documents[entry.folder].add(key(document.id))
                if document.id not in self._first_seen:
                    self._first_seen[document.id] = reading.where, content
                    contents.append(content)
                    place = {"folder": entry.folder, "file": entry.file.doc_id, "mount": entry.mount}
                    origin = Origin(**place, content=content, wording=wording_key(document))
                    yield from filter(None, [last])
                    last = replace(reading, document=document.model_copy(update={"origin": origin.dump()}))
                    continue
                where, first_content = self._first_seen[document.id]
                taken = f"The id {document.id!r} is taken by {where}"  # storing it would silently replace the first
                reading = replace(reading, document=None, error=None if content == first_content else taken)
                faultless = False  # or it would not be read again when the first has gone
            elif reading.error:
                self._spare(entry, reading.doc_id)
                faultless = False
            yield reading
        if last and last.document and faultless and entry.fingerprint:
            sealed = last.document.model_copy(update={"fingerprint": seal(entry.fingerprint, contents)})
            last = replace(last, document=sealed)
        yield from filter(None, [last])

    def _spare(self, entry: Entry, doc_id: str | None) -> None:
        if doc_id is None:
            self._whole_files[entry.folder].add(key(entry.file.doc_id))
        else:
            self._families[entry.folder].add(key(doc_id))


def _keys_below(root: Root, paths: list[Path]) -> list[str]:
    return [key(path.relative_to(root.path).as_posix()) for path in paths]
