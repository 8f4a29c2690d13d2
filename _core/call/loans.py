"""Large buffers that go between an array and a file without passing through a document's own memory."""

from __future__ import annotations

import mmap
import os
from collections.abc import Callable, Iterator
from typing import IO, Any

from shapeshift._core.call import call_state
from shapeshift._core.errors import DecoderError

LARGE = 1 << 18
_NUMBER_SIZE = 8


class Loans:
    """Each buffer waits in a temporary file, since the program's code may change it before the document ends.

    In the encoder's output it is a mark that no other data has, and its number.
    """

    def __init__(self, make_spool: Callable[[], IO[bytes]]) -> None:
        self.mark = os.urandom(16)
        self.make_spool = make_spool
        self.spool: Any = None
        # The offset and the size of each.
        self.places: list[tuple[int, int]] = []

    def try_write(self, encoder: Any, buffer: memoryview) -> bool:
        """Writes what stands in for a buffer, if the format takes that."""
        if not encoder.try_write_binary_as(len(buffer), self.mark + len(self.places).to_bytes(_NUMBER_SIZE)):
            return False
        self.spool = self.spool or self.make_spool()
        self.places.append((self.spool.seek(0, os.SEEK_END), len(buffer)))
        self.spool.write(buffer)
        return True

    def pieces(self, output: bytes) -> Iterator[Any]:
        """Some output, with the buffers in their places."""
        start = 0
        while self.places and (at := output.find(self.mark, start)) >= 0:
            yield memoryview(output)[start:at]
            start = at + len(self.mark) + _NUMBER_SIZE
            offset, size = self.places[int.from_bytes(output[start - _NUMBER_SIZE : start])]
            self.spool.seek(offset)
            for left in range(size, 0, -LARGE):
                yield self.spool.read(min(left, LARGE))
        yield memoryview(output)[start:] if start else output


def write_binary(encoder: Any, buffer: memoryview) -> None:
    """Lends a buffer, unless an iterator has begun, whose output may be cut within a mark."""
    call = call_state.of(encoder) if len(buffer) >= LARGE else None
    if call is None or call.loans is None or call.taken or not call.loans.try_write(encoder, buffer):
        encoder.write_binary(buffer)


class MappedFile(mmap.mmap):
    """A file as a buffer."""

    file: IO[bytes]

    def read_into(self, buffer: Any, offset: int) -> None:
        """Fills a buffer from some place, and touches none of the mapping."""
        self.file.seek(offset)
        if self.file.readinto(buffer) != len(buffer):  # type: ignore[attr-defined]
            raise DecoderError("the file has become shorter while it was read", offset)
