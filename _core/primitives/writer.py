"""The output buffer. The twin of writer.pyx."""

from __future__ import annotations

import binascii
import math
import re
import struct

from shapeshift._core import messages
from shapeshift._core.primitives.bounds import Bounds
from shapeshift._core.primitives.numbers import NumberBuffer, shortest_single

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.primitives.members import NameTable
    from shapeshift._core.primitives.reader import Reader

_STOP = re.compile(rb'["\\\x00-\x1f]')


class Writer(Bounds):
    """Bytes that grow at the end. Integers are big-endian, and `then` is a byte to put after a value.

    The "spelling" is a short text that needs no escapes, and has not been made a str.
    """

    writing = True

    def __init__(self) -> None:
        self.output = bytearray()
        self.integer = 0
        self.spelling = b""
        self.spelling_size = 0

    def discard(self) -> None:
        """Forgets the output."""
        self.output.clear()

    def take_output(self) -> bytes:
        """Gives the output, and starts again."""
        output = bytes(self.output)
        self.output.clear()
        return output

    def take_since(self, size: int) -> bytes:
        """Gives what was put since the output had this size, and takes it back."""
        taken = bytes(self.output[max(size, 0) :])
        self.truncate(size)
        return taken

    def output_size(self) -> int:
        """How many bytes have been put."""
        return len(self.output)

    # The same, inline.
    written_size = output_size

    def truncate(self, size: int) -> None:
        """Takes back what was put since the output had this size."""
        del self.output[max(size, 0) :]

    def put(self, byte: int) -> None:
        """One byte. Only the low eight bits count."""
        self.output.append(byte & 0xFF)

    def unput(self, byte: int) -> None:
        """Takes back the last byte if it is this one."""
        if self.output and self.output[-1] == byte:
            self.output.pop()

    def put_word(self, word: bytes, count: int) -> None:
        """A literal of `count` bytes."""
        self.output += word

    def put_bytes(self, data: bytes | bytearray | memoryview) -> None:
        """A contiguous buffer."""
        self.output += data

    def put_input(self, source: Reader, start: int) -> None:
        """The input of a reader, from an earlier position to its present one."""
        self.output += source.slice(start, source.position)

    def put_marked(self, marker: int, value: int, width: int) -> None:
        """A marker byte, then the low 0, 1, 2, 4 or 8 bytes of an integer."""
        self.output.append(marker)
        self.output += (value & (1 << 8 * width) - 1).to_bytes(width)

    def put_marked_float(self, marker: int, value: float, width: int) -> None:
        """A marker byte, then an IEEE 754 number of 4 or 8 bytes, which must be within range."""
        self.output += struct.pack(">Bd" if width == 8 else ">Bf", marker, value)

    def put_name(self, table: NameTable, index: int) -> None:
        """A member's encoded name."""
        self.output += table.encoded_names[index]

    def has_text_keys(self, entries: dict[Any, Any]) -> bool:
        """Whether every key is an exact str."""
        return all(type(key) is str for key in entries)

    def sorted_entries(self, entries: dict[Any, Any]) -> list[Any]:
        """Such a dict's keys in order, each followed by its value."""
        return [part for key in sorted(entries) for part in (key, entries[key])]

    def has_utf8(self, text: str) -> bool:
        """Whether an exact str has no lone surrogate. False is always allowed."""
        return text.isascii()

    def load_integer(self, number: int) -> bool:
        """Whether this is an exact int that fits 64 signed bits. If so, it is now in `integer`."""
        self.integer = number if type(number) is int else 0
        return type(number) is int and -(2**63) <= number < 2**63

    def put_decimal(self, value: int, then: int) -> None:
        """The decimal digits of a 64-bit integer."""
        self.output += b"%d%c" % (value, then)

    def try_put_float(self, value: float, then: int) -> bool:
        """A float as repr spells it, if it is finite."""
        if not math.isfinite(value):
            return False
        self.output += b"%r%c" % (value, then)
        return True

    def try_put_single(self, value: float, then: int) -> bool:
        """The same for a float that single precision holds, with the digits that single precision needs."""
        return self.try_put_float(shortest_single(value), then)

    def put_numbers(self, buffer: NumberBuffer, at: int, stop: int, then: int) -> int:
        """The text of each element from `at`, up to `stop` or one that is not finite. Gives the index of the next."""
        put_float = self.try_put_single if buffer.width == 4 else self.try_put_float
        for index in range(at, stop):
            if not buffer.is_float:
                self.output += b"%s%c" % (str(buffer.int_at(index)).lower().encode(), then)
            elif not put_float(buffer.float_at(index), then):
                return index
        return stop

    def utf8_size(self, text: str) -> int:
        """How many bytes `put_utf8` would put."""
        return len(self._encode(text))

    def put_utf8(self, text: str) -> None:
        """A string within its limit."""
        self.output += self._encode(text)

    def try_put_short(self, marker: int, text: str) -> bool:
        """The sum of a marker and a length, then 1 to 16 ASCII characters. False is always allowed."""
        return False

    def put_quoted(self, text: str, escapes: tuple[bytes, ...], then: int) -> None:
        """The same in quotes, with each quote, backslash and control character replaced by `escapes[byte]`."""
        self.output += b'"%b"%c' % (_STOP.sub(lambda stop: escapes[stop[0][0]], self._encode(text)), then)

    def put_base64(self, data: bytes | bytearray | memoryview) -> None:
        """Binary data within its limit, as base64."""
        self.check_binary_length(memoryview(data).nbytes)
        self.output += binascii.b2a_base64(data, newline=False)

    def put_quoted_name(self, text: str, escapes: tuple[bytes, ...], then: int) -> None:
        """`put_quoted`, for text that is likely to come again. The other arguments must always be the same."""
        self.put_quoted(text, escapes, then)

    def spell_integer(self) -> None:
        """Makes the digits of `integer` the spelling."""
        self.spelling = b"%d" % self.integer
        self.spelling_size = len(self.spelling)

    def put_spelling(self) -> None:
        """The spelling, within the limit of a string."""
        self.check_string_length(self.spelling_size)
        self.output += self.spelling

    def put_quoted_spelling(self, then: int) -> None:
        """The same, in double quotes and followed by a byte."""
        self.put(34)
        self.put_spelling()
        self.output += bytes((34, then))

    def spelling_text(self) -> str:
        """The spelling as a str."""
        return self.spelling.decode()

    def _encode(self, text: str) -> bytes:
        self.check_string_length(len(text))
        try:
            return text.encode()
        except UnicodeEncodeError:
            pass
        # Raised out here, so that it does not hold the codec's own error, which has the whole string.
        raise messages.lone_surrogate(text)
