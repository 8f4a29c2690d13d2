"""Large buffers that go between an array and a file without passing through a document's own memory."""

from __future__ import annotations

import mmap
import os
import zlib
from collections.abc import Iterator
from typing import IO, Any

from shapeshift._core.call import call_state
from shapeshift._core.errors import DecoderError, LimitError

LARGE = 1 << 18
_NUMBER_SIZE = 8


class Loans:
    """In the encoder's output, each buffer is a mark that no other data has, and its number."""

    def __init__(self) -> None:
        self.mark = os.urandom(16)
        self.buffers: list[Any] = []
        # By number, for those that are still the program's own.
        self.checksums: dict[int, int] = {}

    def stand_in(self, buffer: memoryview) -> bytes:
        """What is written in its place."""
        self.checksums[len(self.buffers)] = zlib.crc32(buffer)
        self.buffers.append(buffer)
        return self.mark + (len(self.buffers) - 1).to_bytes(_NUMBER_SIZE)

    def have_changed(self) -> bool:
        """Whether the program's code has used a buffer again since it was lent. Then the writing must start again."""
        return any(zlib.crc32(self.buffers[number]) != checksum for number, checksum in self.checksums.items())

    def keep_copies(self) -> None:
        """Before an iterator is begun, after which the writing could not start again."""
        if self.have_changed():
            raise LimitError("an array has changed while the value was written")
        while self.checksums:
            number, _ = self.checksums.popitem()
            self.buffers[number] = bytes(self.buffers[number])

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
