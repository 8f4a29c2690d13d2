"""The per-value work of writing a stream. A value that fails gives no bytes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Any, Protocol

from shapeshift._core import errors
from shapeshift._core.primitives import writer
from shapeshift._core.wire.codec import Codec
from shapeshift._core.wire.encoder import Encoder


class ContextCall(Protocol):
    """What a call with a context, hooks or references does around each value."""

    is_plain: bool
    has_own_context: bool

    def codec(self, declared: Any) -> Codec: ...
    def start_document(self) -> None: ...
    def writing(self, root: object) -> AbstractContextManager[None]: ...
    def try_reading(self, encoder: Encoder, data: bytes, declared: Any, stands_alone: bool) -> int: ...


_BATCH_SIZE = 1 << 16


def write_next(encoder: Encoder, codec: Codec, value: Any) -> int:
    """Writes one value of a stream, which may have moved to another thread since the last."""
    encoder.find_stack()
    if encoder.call is not None:
        encoder.call.taken = None
    return codec.write(encoder, value)


def write_all(write: Callable[[Any], Any], left_after: Callable[..., Any], data: bytes) -> None:
    """Writes all the data, however little is taken at a time. `left_after` works out what is left."""
    rest = data
    while rest and (taken := write(rest)) != len(rest):
        rest = left_after(write, taken, rest, len(data))


class DocumentWriter:
    """Turns each value into a document and its separator."""

    def __init__(
        self, call: ContextCall, encoder: Encoder, declared: Any, separator: bytes, start: bytes = b""
    ) -> None:
        self.call = call
        self.encoder = encoder
        self.declared = declared
        self.separator = separator
        self.start = start
        self.codec = call.codec(declared)
        self.is_plain = call.is_plain
        self.written = 0

    def write_value(self, value: object, root: object) -> int:
        """Gives one value to the encoder."""
        busy = True
        try:
            if self.is_plain:
                write_next(self.encoder, self.codec, value)
            else:
                with self.call.writing(root):
                    write_next(self.encoder, self.codec, value)
            busy = False
        finally:
            if busy and isinstance(error := sys.exception(), errors.SerializationError):
                error.record = self.written + 1
        self.written += 1
        return 0

    def encode(self, value: object) -> bytes:
        """The bytes for one more value, without its separator."""
        if not self.is_plain:
            self.call.start_document()
        self.encoder.begin()
        self.write_value(value, value)
        data = self.encoder.finish()
        if self.encoder.went_deep or not self.is_plain:
            self.call.try_reading(self.encoder, data, self.declared, self.call.has_own_context)
        return self.start + data if self.start else data

    def add(self, value: object) -> bytes:
        """The same, with it."""
        return self.encode(value) + self.separator

    def add_all(self, values: Iterable[Any], write: Callable[[bytes], object]) -> int:
        """Writes each value before asking for the next, which may take time, unless they are all at hand."""
        if type(values) is not list and type(values) is not tuple:
            for value in values:
                write(self.encode(value) + self.separator)
            return 0
        pending: writer.Writer = writer.Writer()
        try:
            for value in values:
                data = self.encode(value)
                pending.put_word(data, len(data))
                pending.put_word(self.separator, len(self.separator))
                if pending.written_size() >= _BATCH_SIZE:
                    write(pending.take_output())
        finally:
            write(pending.take_output())
        return 0

    def finish(self) -> bytes:
        """The bytes after the last value."""
        return b""


class SequenceWriter(DocumentWriter):
    """Turns values into the elements of one vector. `header` takes the place of a count that is not known yet."""

    def __init__(
        self, call: ContextCall, encoder: Encoder, declared: Any, count: int | None, header: bytes | None
    ) -> None:
        super().__init__(call, encoder, declared, b"")
        self.count = -1 if count is None else count
        encoder.begin()
        encoder.write_start_vector(count or 0)
        if count is None and header is not None:
            encoder.take_output()
            encoder.put_bytes(header)

    def encode(self, value: object) -> bytes:
        if self.written == self.count:
            raise errors.SerializationError(f"the sequence has more than the {self.count} elements that were counted")
        try:
            self.write_value(value, None)
        except errors.SerializationError as error:
            error.steps_outward.append(self.written)
            raise
        return self.encoder.take_settled_output()

    def finish(self) -> bytes:
        if self.count not in (-1, self.written):
            raise errors.SerializationError(
                f"the sequence has {self.written} elements, not the {self.count} that were counted"
            )
        self.encoder.write_end_vector()
        return self.encoder.finish()
