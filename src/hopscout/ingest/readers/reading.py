"""What the readers give."""

from dataclasses import dataclass

from hopscout.documents import DocumentInput


@dataclass(frozen=True)
class Reading:
    """A document, or the reason why there is none at `where`."""

    where: str
    document: DocumentInput | None = None
    error: str | None = None
    share: float = 1.0  # of its file, for progress
    skipped: bool = False  # a part of the file that holds nothing we read, such as an attached picture
    doc_id: str | None = None  # of a failure that concerns one document of its file
    acl_like: tuple[str, ...] = ()  # a record's fields that may have been meant as its ACL
    unlabelled: str | None = None  # why the document is refused, unless its file has an ACL
    lacks_acl: bool = False  # the failure is such a refusal


@dataclass(frozen=True)
class Extract:
    """One file's words, with headings as in Markdown."""

    text: str
    title: str | None = None
    left_out: str | None = None  # names a part that has no text to give
