"""The memory of Arrow's arrays, in the machine's byte order. The twin of columns.pyx."""

from __future__ import annotations

import struct
import sys

from shapeshift._core.primitives.writer import Writer
from shapeshift._core.tokens import Kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.primitives.reader import Reader


def _packed(flags: Any) -> bytes:
    return bytes([sum(flag << bit for bit, flag in enumerate(flags[at : at + 8])) for at in range(0, len(flags), 8)])


class ColumnBuffer(Writer):
    """One buffer that is being filled. A `try_` method that gives False has moved nothing, and may always do so.

    That of a column's values counts them in `length`. Where they differ in size, `ends` has a zero and then where each
    ends, and `on_large` is told of any end from `enough` on.
    """

    def __init__(self) -> None:
        super().__init__()
        self.max_string_length = sys.maxsize
        self.length, self.enough = 0, sys.maxsize
        self.ends: Any = None
        self.on_large: Any = None

    def end_at(self, end: int) -> int:
        """Counts a value that has its own size."""
        if end >= self.enough:
            self.on_large(end)
        self.ends.put_integer(end, 4)
        self.length += 1
        return 0

    def count_copied(self) -> int:
        """Counts a value whose bytes have been put here."""
        if self.ends is not None:
            return self.end_at(len(self.output))
        self.length += 1
        return 0

    def put_integer(self, value: int, width: int) -> None:
        """The low 1, 2, 4 or 8 bytes of an integer."""
        self.output += (value & (1 << 8 * width) - 1).to_bytes(width, sys.byteorder)

    def put_real(self, value: float, width: int) -> None:
        """A float of 4 or 8 bytes, which must be within range."""
        self.output += struct.pack("d" if width == 8 else "f", value)

    def put_zeros(self, count: int) -> None:
        """Bytes that stand for no value."""
        self.output += bytes(count)

    def integer_at(self, index: int, width: int) -> int:
        """One of the signed integers of 4 or 8 bytes that have been put, or 0 outside them."""
        found = self.output[index * width : (index + 1) * width] if index >= 0 else b""
        return int.from_bytes(found, sys.byteorder, signed=True)

    def put_span(self, source: Reader) -> None:
        """A reader's span."""
        self.output += source.span.encode()

    def try_count_span(self, cell: int, source: Reader) -> bool:
        """Puts the count since 1970 for a span that spells a time. Only dates.TimeBuffer does."""
        return False

    def try_put_number(self, source: Reader, is_float: bool) -> bool:
        """Takes a decimal number, as a double or as an int64."""
        number: Any = source.try_take_number(Kind.FLOAT if is_float else Kind.INT)
        if number is not None:
            self.put_real(number, 8) if is_float else self.put_integer(number, 8)
        return number is not None

    def try_put_text(self, source: Reader, header: int, count: int) -> bool:
        """Takes a header, and then UTF-8 of no more bytes than a string may have characters."""
        text = source.slice(source.position + header, source.position + header + count)
        if len(text) != count or count > source.max_string_length or text.decode(errors="replace").encode() != text:
            return False
        self.output += text
        source.position += header + count
        return True

    def try_put_quoted(self, source: Reader) -> bool:
        """The same for one run in quotes. The reader is at the first."""
        stop = source.run_end(source.position + 1)
        if source.byte_at(stop) != ord('"') or not self.try_put_text(source, 1, stop - source.position - 1):
            return False
        source.position += 1
        return True

    def take_as_bits(self) -> bytes:
        """`take_output`, with a bit for each byte that is 0 or 1."""
        return _packed(self.take_output())

    def take_as_validity(self, length: int) -> bytes:
        """A bit for each of so many values, which is set unless its index has been put here as an int64."""
        nulls = set(memoryview(self.take_output()).cast("q"))
        return _packed([index not in nulls for index in range(length)])


class CellTable:
    """For each member of a class: its `Cell`, and the buffer that takes it."""

    def __init__(self, cells: list[int], targets: list[ColumnBuffer]) -> None:
        self.cells, self.targets = bytes(cells), tuple(targets)

    def cell_at(self, index: int) -> int:
        """It is OBJECT past the last."""
        return self.cells[index] if index < len(self.cells) else 0

    def target_at(self, index: int) -> ColumnBuffer:
        """For a member that has a `Cell`."""
        return self.targets[index]


class ArrayBuffer:
    """One buffer of an array. Reading outside it raises IndexError."""

    def __init__(self, source: Any) -> None:
        self.view = memoryview(source).cast("B")

    def _part(self, start: int, stop: int) -> memoryview:
        if not 0 <= start <= stop <= len(self.view):
            raise IndexError("an array is longer than its buffer")
        return self.view[start:stop]

    def bit_at(self, index: int) -> bool:
        """One bit, counted from the lowest of each byte."""
        return bool(self._part(index // 8, index // 8 + 1)[0] >> index % 8 & 1)

    def integer_at(self, index: int, width: int) -> int:
        """A signed integer of 1, 2, 4 or 8 bytes."""
        return int.from_bytes(self._part(index * width, (index + 1) * width), sys.byteorder, signed=True)

    def real_at(self, index: int) -> Any:
        """A double."""
        return self._part(index * 8, index * 8 + 8).cast("d")[0]

    def text(self, start: int, stop: int) -> str:
        """UTF-8, by the offsets of its bytes."""
        return str(self._part(start, stop), "utf-8")

    def put_in(self, target: Writer, start: int, stop: int) -> None:
        """Gives some bytes to a writer."""
        target.put_bytes(self._part(start, stop))

    def put_quoted_in(self, target: Writer, start: int, stop: int, escapes: tuple[bytes, ...], then: int) -> None:
        """`Writer.put_quoted`, for UTF-8 of no more bytes than a string may have characters."""
        target.put_quoted(self.text(start, stop), escapes, then)
