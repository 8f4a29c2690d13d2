"""The part of a stream that has arrived and is still needed."""

import codecs
from typing import Any

from shapeshift._core.errors import DecoderError, ShapeShiftError
from shapeshift._core.wire.text_formats import advance_place
from shapeshift._format_base import Format


class Window:
    """`data[consumed:]` and then the `waiting` chunks are unread. The rest says where `data` is in the stream."""

    def __init__(self, whole: Any = None) -> None:
        self.data: Any = b"" if whole is None else whole
        self.consumed = 0
        self.waiting: list[bytes] = []
        # The data is the whole input, in the caller's own memory.
        self.is_callers = self.ended = whole is not None
        # Asking for more never waits, as with a file on disk.
        self.is_at_hand = False
        # Its lines may hold anything, so a line feed beside a NUL is no sign of a wide encoding.
        self.may_be_damaged = False
        self.offset = 0
        self.line = self.column = 1
        self.documents = 0
        # How the stream starts, which may show that it is no document at all.
        self.start: Any = b"" if whole is None else whole
        self.sequence_start: int | None = None
        self._encoding: str | None = None
        self._head = b""
        self._transcoder: codecs.IncrementalDecoder | None = None

    def receive(self, chunk: bytes, serializer: Format) -> None:
        """Takes the next chunk. An empty one is the end of the stream."""
        self.ended = not chunk
        self.start += chunk[: max(8 - len(self.start), 0)]
        if self._encoding is None:
            chunk = self._detect_encoding(self._head + chunk, serializer)
        if self._transcoder is not None:
            try:
                chunk = self._transcoder.decode(chunk, self.ended).encode("utf-8", "surrogatepass")
            except UnicodeDecodeError as error:
                offset = self.offset + len(self.data) + sum(map(len, self.waiting))
                raise DecoderError(f"invalid {error.encoding.upper()}: {error.reason}", offset) from None
        if chunk:
            self.waiting.append(chunk)

    def _detect_encoding(self, head: bytes, serializer: Format) -> bytes:
        self._encoding = serializer.stream_encoding(head, self.ended)
        is_guessed = self._encoding is not None and self._encoding.endswith(("-le", "-be"))
        if self.may_be_damaged and is_guessed and head[:4].decode(str(self._encoding), "replace")[:1] == "\n":
            self._encoding = "utf-8"
        self._head = head if self._encoding is None else b""
        if self._encoding == "utf-8-sig":
            self.offset = len(codecs.BOM_UTF8)
            return head[self.offset :]
        if self._encoding not in (None, "utf-8"):
            self._transcoder = codecs.getincrementaldecoder(str(self._encoding))("surrogatepass")
        return b"" if self._encoding is None else head

    def slide(self, counts_lines: bool, stand_in: bytes = b"") -> None:
        """Drops what has been consumed, and takes in what is waiting. `stand_in` is ASCII to put before the rest."""
        if counts_lines:
            text = self.data if type(self.data) is bytes else bytes(self.data[: self.consumed])
            self.line, self.column = advance_place(self.line, self.column, text, self.consumed)
        self.offset += self.consumed - len(stand_in)
        self.column -= len(stand_in)
        # With nothing to add, the rest is not copied, so a large window can be passed in many small steps.
        rest = memoryview(self.data)[self.consumed :]
        parts: list[Any] = [part for part in (stand_in, rest, *self.waiting) if part]
        self.data = parts[0] if len(parts) == 1 else b"".join(parts)
        self.consumed = 0
        self.waiting.clear()

    def is_within_document(self) -> bool:
        """Whether a sequence has consumed the start of its document and not the end."""
        return self.sequence_start is not None and self.sequence_start < self.offset + self.consumed

    def take_unread(self) -> bytes:
        """Gives up all that is unread."""
        unread = b"".join([self.data[self.consumed :], *self.waiting, self._head])
        self.slide(True)
        self.consumed = len(self.data)
        self._head = b""
        self.sequence_start = None
        return unread

    def place(self, error: ShapeShiftError) -> None:
        """Turns an error's place in `data` into its place in the stream."""
        if error.offset is not None:
            error.offset += self.offset
        if error.line == 1 and error.column is not None:
            error.column += self.column - 1
        if error.line is not None:
            error.line += self.line - 1
