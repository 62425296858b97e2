"""Files sent as a form. The body is spooled to disk under limits of its own, so it is exempt from `BodyLimit`."""

import asyncio
import shutil
import tempfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel
from starlette.datastructures import FormData, UploadFile
from starlette.types import Message

from hopscout.api.bodies import ErrorReply
from hopscout.api.callers import CallersService
from hopscout.documents import check_metadata
from hopscout.errors import BodyTooLarge, Forbidden, InvalidInput
from hopscout.ingest.manifest import Labels, parse_json
from hopscout.ingest.readers import File
from hopscout.ingest.uploads import FileOutcome
from hopscout.requests import check_collection_name
from hopscout.service import Service
from hopscout.settings import Limits
from hopscout.tenancy.identity import Role

_FORM_SCHEMA = {
    "type": "object",
    "required": ["files"],
    "properties": {
        "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
        "acl": {"type": "string", "description": "A JSON list or null; or one principal, in a field for each."},
        "metadata": {"type": "string", "description": "A JSON object."},
    },
}
_FORM = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM_SCHEMA}}}}

router = APIRouter(prefix="/v1", responses={"4XX": {"model": ErrorReply}, "5XX": {"model": ErrorReply}})


class FileOutcomes(BaseModel):
    files: list[FileOutcome]


@router.post("/collections/{name}/files", openapi_extra=_FORM)
async def upload_files(name: str, request: Request, service: CallersService) -> FileOutcomes:
    """A file's name is its document id. One that cannot be read fails alone. Creates the collection."""
    service.require(Role.WRITER)
    check_collection_name(name)
    _refuse_other_sites(request)
    async with _limited(request, service.settings.limits).form() as form:
        uploads = [value for _, value in form.multi_items() if isinstance(value, UploadFile)]
        if not uploads:
            raise InvalidInput("Send the files as multipart/form-data, each in a field named `files`")
        labels = _labels(form)
        check_metadata(labels.metadata, service.settings.limits)
        outcomes: list[FileOutcome] = []
        for upload in uploads:
            doc_id = upload.filename or ""
            if any(earlier.name == doc_id for earlier in outcomes):
                outcomes.append(FileOutcome(name=doc_id, error=f"{doc_id}: An earlier file has the same name"))
            else:
                outcomes.append(await _store(service, name, upload, labels))
    return FileOutcomes(files=outcomes)


async def _store(service: Service, collection: str, upload: UploadFile, labels: Labels) -> FileOutcome:
    doc_id = upload.filename or ""
    with tempfile.NamedTemporaryFile(prefix="hopscout-upload-") as scratch:  # the caller's name never reaches the disk
        await asyncio.to_thread(shutil.copyfileobj, upload.file, scratch)
        scratch.flush()
        return await service.upload(collection, File(Path(scratch.name), doc_id, upload.size or 0), labels)


def _refuse_other_sites(request: Request) -> None:
    """Any web page can post a form to a service that asks for no key. A browser then names the page's origin."""
    origin = request.headers.get("origin")
    if origin and "authorization" not in request.headers and origin.partition("://")[2] != request.headers.get("host"):
        raise Forbidden("A page of another site may not upload files without a key")


def _limited(request: Request, limits: Limits) -> Request:
    """Room for the largest file and a body's worth besides. A chunked body declares no length, so it is counted."""
    most, size = limits.file_bytes + limits.body_bytes, 0
    error = BodyTooLarge(f"The upload is too large; limits.file_bytes is {limits.file_bytes:,}")
    declared = request.headers.get("content-length", "")
    if declared.isdigit() and int(declared) > most:
        raise error

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size += len(message.get("body", b""))
        if size > most:
            raise error
        return message

    return Request(request.scope, receive)


def _labels(form: FormData) -> Labels:
    """A field that a browser left empty counts as absent."""
    fields: dict[str, Any] = {}
    for name, value in form.multi_items():
        if not isinstance(value, str):
            if name in Labels.model_fields:
                raise InvalidInput(f"Send {name} as a text field, not as a file")
        elif value := value.strip():
            if name == "acl" and not value.startswith("[") and value != "null":
                fields[name] = [*(fields.get(name) or []), value]
            elif name in fields:
                raise InvalidInput(f"The form gives {name} twice")
            else:
                fields[name] = parse_json(value, name) if name in Labels.model_fields else value
    return Labels.parse(fields)
