"""Cuts a document into spans that fit its embedder, at the strongest boundaries available."""

from semantic_text_splitter import TextSplitter
from tokenizers import Tokenizer

from hopscout.records import Span

# WordPiece reads any long unbroken run as one unknown token, so tokens alone do not bound a chunk.
_MOST_CHARACTERS_A_TOKEN = 8
_ROOM_STEP = 16  # rooms are rounded down to this, since each needs a splitter of its own


class Chunker:
    def __init__(self, tokenizer_json: str, max_tokens: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer_json = tokenizer_json
        self._max_tokens = max_tokens
        self._longest = max_tokens * _MOST_CHARACTERS_A_TOKEN
        self._by_characters = TextSplitter(self._longest)
        self._by_tokens: dict[int, TextSplitter] = {}

    def heading(self, title: str) -> str:
        """The part of a title that is embedded with each chunk: at most a quarter of the window."""
        offsets = self._tokenizer.encode(title[: self._longest], add_special_tokens=False).offsets
        quarter = self._max_tokens // 4
        return title[: offsets[quarter][0] if len(offsets) > quarter else self._longest]

    def spans(self, title: str, text: str) -> tuple[Span, ...]:
        if not text.strip():
            return ((0, 0),) if title.strip() else ()
        room = self._max_tokens - self._count(self.heading(title))
        if len(text) <= self._longest and self._count(text) <= room:
            return ((len(text) - len(text.lstrip()), len(text.rstrip())),)
        return tuple(
            (start + offset, start + offset + len(piece))
            for start, chunk in self._splitter(room).chunk_indices(text)
            for offset, piece in self._by_characters.chunk_indices(chunk)
        )

    def _splitter(self, room: int) -> TextSplitter:
        room = room // _ROOM_STEP * _ROOM_STEP
        if room not in self._by_tokens:
            self._by_tokens[room] = TextSplitter.from_huggingface_tokenizer_str(self._tokenizer_json, room)
        return self._by_tokens[room]

    def _count(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))
