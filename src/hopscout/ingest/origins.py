"""Where a document came from. It is stored with its head, so a sync keeps no state of its own."""

import hashlib
import json
from collections.abc import Iterable, Iterator

from pydantic import BaseModel, ValidationError

from hopscout.documents import DocumentInput, Text
from hopscout.text import encodable


class Origin(BaseModel):
    folder: str  # the key of its path, or of the name that the user gave it
    file: Text
    mount: Text | None = None  # the subfolder at which the file's own file system was mounted
    content: str
    wording: str

    @classmethod
    def load(cls, stored: str | None) -> "Origin | None":
        try:
            return cls.model_validate_json(stored) if stored else None
        except ValidationError:  # any writer may set the field
            return None

    def dump(self) -> str:
        return self.model_dump_json(exclude_none=True)


def key(name: str) -> str:
    """Short, so that one request can name a million files."""
    return hashlib.blake2b(encodable(name).encode(), digest_size=8).hexdigest()


def key_of(*values: object) -> str:
    return key(json.dumps(values, sort_keys=True))


def keys_upward(path: str) -> Iterator[str]:
    """Of `a/b/c`, `a/b` and `a`."""
    while path:
        yield key(path)
        path = path.rpartition("/")[0]


def content_key(document: DocumentInput) -> str:
    acl = document.acl if "acl" in document.model_fields_set else "kept"
    return key_of(wording_key(document), document.metadata, acl, document.source_version)


def wording_key(document: DocumentInput) -> str:
    """While it stays the same, the document's stored vectors serve."""
    return key_of(document.id, document.title or "", document.text)


def seal(fingerprint: str, contents: Iterable[str]) -> str:
    """Stored with a file's last document. It breaks if any is missing, or left from another state of the file."""
    return key_of(fingerprint, sorted(contents))
