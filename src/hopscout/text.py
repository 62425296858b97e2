"""Small text helpers that several layers share."""

import re

import chardet

_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    """A file's text with Unix line ends. Raises UnicodeDecodeError if it is not text."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    return data.decode(encoding or "utf-8").replace("\r\n", "\n").replace("\r", "\n")


def encodable(text: str) -> str:
    """JSON can spell half a surrogate pair, which no store or tokenizer accepts."""
    return _SURROGATE.sub("\ufffd", text)


def titled(title: str, text: str) -> str:
    """A passage as the retrievers and the reranker read it."""
    return f"{title}\n{text}" if title else text


def shorten(text: str, width: int = 80) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
