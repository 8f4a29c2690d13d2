"""Large buffers that go between an array and a file without passing through a document's own memory."""

from __future__ import annotations

import mmap
import os
from collections.abc import Iterator
from typing import IO, Any

from shapeshift._core.call import call_state
from shapeshift._core.errors import DecoderError

LARGE = 1 << 18
_NUMBER_SIZE = 8


class Loans:
    """In the encoder's output, each buffer is a mark that no other data has, and its number."""

    def __init__(self) -> None:
        self.mark = os.urandom(16)
        self.buffers: list[memoryview] = []

    def stand_in(self, buffer: memoryview) -> bytes:
        """What is written in its place."""
        self.buffers.append(buffer)
        return self.mark + (len(self.buffers) - 1).to_bytes(_NUMBER_SIZE)

    def pieces(self, output: bytes) -> Iterator[Any]:
        """Some output, with the buffers in their places."""
        start = 0
        while self.buffers and (at := output.find(self.mark, start)) >= 0:
            yield memoryview(output)[start:at]
            start = at + len(self.mark) + _NUMBER_SIZE
            yield self.buffers[int.from_bytes(output[start - _NUMBER_SIZE : start])]
        yield memoryview(output)[start:] if start else output


def write_binary(encoder: Any, buffer: memoryview) -> None:
    """Lends a buffer, unless an iterator or a callback may change it before the document ends."""
    call = call_state.of(encoder) if len(buffer) >= LARGE else None
    if (
        call is None
        or call.loans is None
        or call.taken
        or call.count_owed()
        or not encoder.try_write_binary_as(len(buffer), call.loans.stand_in(buffer))
    ):
        encoder.write_binary(buffer)


class MappedFile(mmap.mmap):
    """A file as a buffer."""

    file: IO[bytes]

    def read_into(self, buffer: Any, offset: int) -> None:
        """Fills a buffer from some place, and touches none of the mapping."""
        self.file.seek(offset)
        if self.file.readinto(buffer) != len(buffer):  # type: ignore[attr-defined]
            raise DecoderError("the file has become shorter while it was read", offset)
