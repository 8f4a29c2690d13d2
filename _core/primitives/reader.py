"""The byte cursor: every bounds check of the reading side. The twin of reader.pyx."""

from __future__ import annotations

import math
import re
import struct

from shapeshift._core import messages
from shapeshift._core.errors import DecoderError
from shapeshift._core.primitives import buffers
from shapeshift._core.primitives.stack import ValueStack
from shapeshift._core.tokens import Found, Kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.primitives.members import NameTable

_SPACE = re.compile(rb"[ \t\r\n]*")
_PLAIN_RUN = re.compile(rb'[^"\\\x00-\x1f]*')
_ASCII_RUN = re.compile(rb'[^"\\\x00-\x1f\x80-\xff]*')
_NUMBER = re.compile(rb"-?(?:0(?![0-9])|[1-9][0-9]*+)((?:\.[0-9]++|(?!\.))(?:[eE][+-]?[0-9]++|(?![eE])))")
_LONGEST_QUICK_INTEGER = 18


def _end_of(pattern: re.Pattern[bytes], data: bytes | memoryview, position: int) -> int:
    run = pattern.match(data, position)
    return run.end() if run else position


class Reader(ValueStack):
    """A position in the input, and a stack of frames for the containers that are open.

    A frame is two integers. `due` counts the values that may be read now, and `state` is the format's own.
    At the root, `due` is endless and `state` is 0. Integers in the input are big-endian. A "run" is text up to
    the next quote, backslash or control character. The "span" is ASCII that has been passed, and not made a str.
    """

    partial = False

    def __init__(self) -> None:
        super().__init__()
        self.data: bytes | memoryview = b""
        self.position = self.size = 0
        self.due = self.state = self.frame_count = self.loaded_int = 0
        self.frames: list[tuple[int, int]] = []
        self.scratch = bytearray()
        self.shared_names: dict[str, str] = {}
        self.span = ""
        self.passed: list[str] = []
        self.passed_count = 0

    def error(self, reason: str, offset: int) -> DecoderError:
        """The error for invalid bytes. Text formats override this to add the line and column."""
        return DecoderError(reason, offset)

    def cut_short(self, detail: str, offset: int) -> DecoderError:
        """The error for input that ends too soon, on which a stream waits for more. `detail` may be empty."""
        error = self.error(f"unexpected end of input: {detail}" if detail else "unexpected end of input", offset)
        error.is_cut_short = True
        return error

    def attach(self, source: object) -> None:
        """Starts on a buffer, or on the UTF-8 of a str."""
        self.replace_input(source)
        self.state = self.frame_count = 0
        self.due = 2**63 - 1
        self.frames.clear()
        self.begin_nesting()

    def replace_input(self, source: object) -> None:
        """Carries on at the start of another buffer, with the same containers open."""
        self.data = source if type(source) is bytes else buffers.as_bytes(source)
        self.size = len(self.data)
        self.position = 0

    def detach(self) -> None:
        """Lets go of the input and of everything made from it."""
        self.data = b""
        self.position = self.size = 0
        self.partial = False
        self.span, self.passed, self.passed_count = "", [], 0
        self.scratch.clear()
        self.shared_names.clear()
        self.drop(0)

    def open_frame(self, due: int, state: int) -> None:
        """Enters a container."""
        self.enter()
        self.frames.append((self.due, self.state))
        self.frame_count += 1
        self.due = due
        self.state = state

    def close_frame(self) -> None:
        """Leaves a container."""
        if self.frames:
            self.leave()
            self.frame_count -= 1
            self.due, self.state = self.frames.pop()

    def restore(self, position: int, frame_count: int, due: int, state: int) -> None:
        """Returns to a place in a container that is still open."""
        if not 0 <= frame_count <= self.frame_count:
            raise ValueError(messages.STALE_MARK)
        self.move_to(position)
        del self.frames[frame_count:]
        self.frame_count = frame_count
        self.due = due
        self.state = state

    def move_to(self, position: int) -> None:
        """Sets the position."""
        if not 0 <= position <= self.size:
            raise ValueError(messages.OUTSIDE_INPUT)
        self.position = position

    def slice(self, start: int, stop: int) -> bytes:
        """A copy of part of the input, clipped to its ends."""
        return bytes(self.data[max(start, 0) : max(stop, 0)])

    def stand_at(self, position: int) -> None:
        """`move_to`, inline, for a position that is known to be within the input."""
        self.position = position

    def peek(self) -> int:
        """The next byte, or -1 at the end."""
        return self.data[self.position] if self.position < self.size else -1

    def peek_ahead(self, distance: int) -> int:
        """A later byte, or -1 past the end."""
        return self.data[self.position + distance] if 0 <= distance < self.size - self.position else -1

    def byte_at(self, offset: int) -> int:
        """Any byte, or -1 outside the input. A tight loop keeps its own offset with this, and then moves there."""
        return self.data[offset] if 0 <= offset < self.size else -1

    def advance(self) -> None:
        """Moves past the byte that was peeked."""
        if self.position < self.size:
            self.position += 1

    def peek_past_space(self) -> int:
        """Moves past spaces, tabs and line ends, and peeks."""
        if self.position < self.size and self.data[self.position] > 32:
            return self.data[self.position]
        self.position = _end_of(_SPACE, self.data, self.position)
        return self.peek()

    def require(self, count: int) -> None:
        """Raises unless this many bytes are left."""
        if count > self.size - self.position:
            raise self.cut_short(messages.shortfall(count, self.size - self.position), self.position)

    def checked_count(self, count: int, least_size: int) -> int:
        """A container's declared count, checked against the bytes left and the limit unless input is `partial`."""
        if not self.partial or count > (2**63 - 1) // 4:
            self.check_count(self.possible_count(count, least_size))
        return count

    def possible_count(self, count: int, least_size: int) -> int:
        """The declared count of a container that is being skipped, checked only against the bytes left."""
        if count * least_size > self.size - self.position:
            raise self.cut_short(messages.lying_count(count, self.size - self.position), self.position)
        return count

    def new_int(self, value: int) -> Any:
        """A 64-bit integer as an object."""
        return value

    def step_over(self, count: int) -> None:
        """Moves past bytes unread."""
        self.require(count)
        self.position += count

    def take(self) -> int:
        """One byte."""
        self.step_over(1)
        return self.data[self.position - 1]

    def take_view(self, count: int) -> memoryview:
        """Bytes of the input itself, with no copy."""
        self.step_over(count)
        return memoryview(self.data)[self.position - count : self.position]

    def take_bytes(self, count: int) -> bytes:
        """Binary data, within its limit."""
        self.require(count)
        self.check_binary_length(count)
        return bytes(self._take(count))

    def take_unsigned(self, width: int) -> int:
        """An integer of 1, 2, 4 or 8 bytes."""
        return int.from_bytes(self._take(width))

    def take_signed(self, width: int) -> int:
        """The same, in two's complement."""
        return int.from_bytes(self._take(width), signed=True)

    def take_float(self, width: int) -> Any:
        """An IEEE 754 number of 4 or 8 bytes."""
        return struct.unpack(">d" if width == 8 else ">f", self._take(width))[0]

    def try_take(self, word: bytes, count: int) -> bool:
        """Moves past these `count` bytes if they are next."""
        if self.data[self.position : self.position + count] != word:
            return False
        self.position += count
        return True

    def try_take_name(self, table: NameTable, index: int) -> bool:
        """Moves past a member's encoded name if it is next."""
        return self.try_take(table.encoded_names[index], len(table.encoded_names[index]))

    def take_text(self, count: int) -> str:
        """A string of `count` bytes of UTF-8, within its limit."""
        self.require(count)
        self.check_string_length(count // 4)
        text = self._decode(self.position, self.position + count)
        self.check_string_length(len(text))
        self.position += count
        return text

    def take_key(self, count: int) -> str:
        """The same, for a string that is likely to come again."""
        return self.take_text(count)

    def try_take_quoted(self, is_key: bool) -> str | None:
        """The text of one run and its closing quote. If no quote ends the run, None, and nothing moves."""
        stop = _end_of(_PLAIN_RUN, self.data, self.position)
        if stop == self.size or self.data[stop] != ord('"'):
            return None
        text = self.take_text(stop - self.position)
        self.position += 1
        return self.shared_names.setdefault(text, text) if is_key else text

    def step_over_unchecked_run(self) -> None:
        """Moves past one run."""
        self.position = _end_of(_PLAIN_RUN, self.data, self.position)

    def step_over_run(self) -> None:
        """Moves past one run, checking its UTF-8."""
        stop = _end_of(_PLAIN_RUN, self.data, self.position)
        self._decode(self.position, stop)
        self.position = stop

    def check_text(self, start: int) -> None:
        """Checks that the bytes from an earlier position to this one are UTF-8."""
        self._decode(start, self.position)

    def begin_gathering(self) -> None:
        """Starts a string that is made of runs and escapes."""
        self.scratch.clear()

    def gather_run(self) -> None:
        """Adds one run to it."""
        start = self.position
        self.step_over_run()
        self.check_string_length((len(self.scratch) + self.position - start) // 4)
        self.scratch += self.data[start : self.position]

    def gather_code_point(self, code: int) -> None:
        """Adds one character, which is not a surrogate."""
        self.scratch += chr(code).encode()

    def gathered_text(self) -> str:
        """Ends the string."""
        text = self.scratch.decode()
        self.check_string_length(len(text))
        return text

    def try_take_number(self, kinds: int) -> int | float | None:
        """A decimal number as one of the kinds. None, with nothing moved, for any that is faulty or unusual."""
        number = _NUMBER.match(self.data, self.position)
        if number is None:
            return None
        text = bytes(number[0])
        value: int | float
        if kinds & Kind.INT and not number[1]:
            if len(text) > _LONGEST_QUICK_INTEGER:
                return None
            value = int(text)
        elif not kinds & Kind.FLOAT or math.isinf(value := float(text)):
            return None
        self.position = number.end()
        return value

    def try_take_integer(self) -> bool:
        """A decimal integer of 64 signed bits, into `loaded_int`. False, with nothing moved, is always allowed."""
        return False

    def try_step_over_number(self) -> bool:
        """Moves past a well-formed decimal number."""
        start = self.position
        self.position = _end_of(_NUMBER, self.data, start)
        return self.position > start

    def take_number_text(self) -> str | None:
        """The digits of a well-formed decimal number, or None."""
        start = self.position
        return str(self.data[start : self.position], "ascii") if self.try_step_over_number() else None

    def number_end(self, at: int) -> int:
        """The offset after a well-formed decimal number, or `at` if none starts there."""
        return _end_of(_NUMBER, self.data, at)

    def space_end(self, at: int) -> int:
        """The offset after any spaces, tabs and line ends."""
        return _end_of(_SPACE, self.data, at)

    def run_end(self, at: int) -> int:
        """The offset after a run of UTF-8. It may stop short, at a character that is not ASCII."""
        return _end_of(_ASCII_RUN, self.data, at)

    def has_word_at(self, at: int, word: bytes, count: int) -> bool:
        """Whether these `count` bytes are at an offset."""
        return self.data[at : at + count] == word

    def try_take_name_after(self, byte: int, table: NameTable, index: int) -> bool:
        """`try_take_name`, with one byte in front of the name."""
        return self.try_take(b"%c%b" % (byte, table.encoded_names[index]), 1 + len(table.encoded_names[index]))

    def past_line_feed(self, text: bytes, start: int) -> int:
        """In other bytes than the input: where the line after this place starts, or 0."""
        return text.find(b"\n", start) + 1

    def try_span_quoted(self) -> bool:
        """Makes the span of a string in quotes that is one run of ASCII, within its limit, and moves past it."""
        stop = self.run_end(self.position + 1)
        if self.peek() != ord('"') or self.byte_at(stop) != ord('"') or not self.try_span(1, stop - self.position - 1):
            return False
        self.position += 1
        return True

    def try_span_between(self, before: int, after: int) -> bool:
        """The same, for one that has these two bytes right around it. False is always allowed."""
        return False

    def try_span(self, header: int, count: int) -> bool:
        """The same, for `count` bytes after a header."""
        text = self.slice(self.position + header, self.position + header + count)
        if len(text) != count or count > self.max_string_length or not text.isascii():
            return False
        self.span = text.decode()
        self.position += header + count
        return True

    def span_text(self) -> str:
        """The span as a str."""
        return self.span

    def span_starts_with(self, byte: int) -> bool:
        """Whether this is its first byte."""
        return self.span[:1] == chr(byte)

    def span_as_base64(self) -> Any:
        """The bytes that it spells, within their limit. None is always allowed."""

    def span_as_int(self) -> Any:
        """The integer that it spells as `str` would. None is always allowed."""

    def find_span(self, table: NameTable) -> int:
        """The index of the name that it holds, or `Found.UNKNOWN`."""
        return table.indexes.get(self.span, Found.UNKNOWN)

    def note_span(self) -> None:
        """Adds the span, which `find_span` has seen, to the names that were passed. `passed_count` can be set back."""
        self.passed[self.passed_count :] = [self.span]
        self.passed_count += 1

    def passed_differ(self, first: int) -> bool:
        """Whether those from `first` on are all different. False is always allowed."""
        return len(set(self.passed[first : self.passed_count])) == self.passed_count - first

    def push_passed(self, first: int) -> None:
        """Pushes each of them as a str."""
        for name in self.passed[first : self.passed_count]:
            self.push(name)

    def _take(self, count: int) -> bytes | memoryview:
        self.step_over(count)
        return self.data[self.position - count : self.position]

    def _decode(self, start: int, stop: int) -> str:
        try:
            return str(self.data[start:stop], "utf-8")
        except UnicodeDecodeError:
            reason, index = messages.find_invalid_utf8(self.slice(start, stop))
        raise self.error(reason, start + index)
