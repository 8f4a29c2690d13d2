"""MessagePack's grammar, for reading."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.msgpack import ext, fixed_point, markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WIDTHS = dict(
    enumerate(
        ("float32", "float64", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
        markers.FLOAT32,
    )
)


def _is_array(marker: int) -> bool:
    return marker & ~0x0F == markers.FIXARRAY or marker & ~1 == markers.ARRAY16


def _is_map(marker: int) -> bool:
    return marker & ~0x0F == markers.FIXMAP or marker & ~1 == markers.MAP16


def _is_string(marker: int) -> bool:
    return marker & ~0x1F == markers.FIXSTR or markers.STR8 <= marker <= markers.STR32


class MsgPackDecoder(authoring.FusedDecoder):
    """Reads MessagePack. In an array `due` counts the elements left. In a map it is 1 after each name."""

    def __init__(self, own_extensions: bool) -> None:
        super().__init__()
        self.own_extensions = own_extensions

    def next_token(self) -> authoring.Token:
        if self.due == 0 and self.state <= 0:
            return authoring.Token.END_VECTOR if self.state == markers.IN_ARRAY else authoring.Token.END_MAP
        marker = self.peek()
        if marker == markers.END:
            return authoring.Token.END_DOCUMENT
        if self.due == 0:
            return authoring.Token.PROPERTY_NAME
        if _is_map(marker):
            return authoring.Token.START_MAP
        if _is_array(marker):
            return authoring.Token.START_VECTOR
        if _is_string(marker):
            return authoring.Token.STRING
        if marker == markers.NIL:
            return authoring.Token.NULL
        if marker == markers.FALSE or marker == markers.TRUE:
            return authoring.Token.BOOLEAN
        if marker == markers.NEVER_USED:
            raise self.error("the byte 0xC1 starts no MessagePack value", self.position)
        if markers.BIN8 <= marker <= markers.EXT32 or markers.FIXEXT1 <= marker <= markers.FIXEXT16:
            code = self.peek_extension()
            if not (self.own_extensions and markers.Code.DECIMAL <= code <= markers.Code.BIG_INTEGER):
                return authoring.Token.BINARY
        return authoring.Token.NUMBER

    def try_read_null(self) -> bool:
        if self.due == 0 or self.peek() != markers.NIL:
            return False
        self.due -= 1
        self.advance()
        return True

    def try_read_start_map(self) -> bool:
        if self.due == 0 or not _is_map(self.peek()):
            return False
        self.due -= 1
        count = self._take_map_header(self.peek())
        self.open_frame(0, count)
        return True

    def try_read_end_map(self) -> bool:
        if self.due != 0 or self.state != 0:
            return False
        self.close_frame()
        return True

    def try_read_start_vector(self) -> bool:
        if self.due == 0 or not _is_array(self.peek()):
            return False
        self.due -= 1
        count = self._take_array_header(self.peek())
        self.open_frame(count, markers.IN_ARRAY)
        return True

    def try_read_end_vector(self) -> bool:
        if self.due != 0 or self.state != markers.IN_ARRAY:
            return False
        self.close_frame()
        return True

    def count_left(self) -> int | None:
        if self.frame_count == 0:
            return None
        return self.due if self.state == markers.IN_ARRAY else self.state

    def read_name(self) -> Any:
        if self.due != 0 or self.state <= 0:
            raise self.error("no name is due here", self.position)
        self.state -= 1
        self.due = 1
        if not _is_string(self.peek()):
            raise self.mismatch("a string for a key")
        return self.take_key(self._take_string_header(self.peek()))

    def try_begin_native_key(self) -> bool:
        if self.due != 0 or self.state <= 0 or _is_string(self.peek()):
            return False
        self.state -= 1
        self.due = 2
        return True

    def next_member(self, table: authoring.NameTable, expected: int) -> int:
        return self._next_member(table, expected)

    def fill_scalars(self, table: authoring.MemberTable, base: int, expected: int) -> int:
        step = -1
        try:
            while True:
                index = self._next_member(table, expected)
                if index < 0 or not table.sole_kinds_at(index) or self.is_filled(base + index):
                    self.expected = expected
                    return index
                step, self.due = index, 0
                self.fill(base + index, self._scalar(self.peek(), table.sole_kinds_at(index)))
                step, expected = -1, index + 1
        finally:
            if step >= 0:
                authoring.note_step(table.names[step])

    def push_scalars(self, table: authoring.MemberTable, index: int, stop: int) -> int:
        busy, kinds = False, 0
        try:
            while index < stop and (kinds := table.sole_kinds_at(min(index, table.count - 1))) and self.due:
                busy, self.due = True, self.due - 1
                self.push(self._scalar(self.peek(), kinds))
                busy, index = False, index + 1
        finally:
            if busy:
                authoring.note_step(index)
        return index

    def _next_member(self, table: authoring.NameTable, expected: int) -> int:
        if self.state <= 0:
            self.close_frame()
            return authoring.Found.END
        index = expected
        if not (expected < table.count and self.try_take_name(table, expected)):
            if not self._try_span():
                return authoring.Found.OTHER
            index = self.find_span(table)
        self.state -= 1
        self.due = 1
        return index

    def pass_others(self, name: authoring.NameTable) -> int:
        while (
            self.state > 0 and self.peek() & ~0x1F == markers.FIXSTR and self.peek_ahead(1) != authoring.Reserved.MARK
        ):
            start = self.position
            if self.try_take_name(name, 0):
                self.stand_at(start)
                break
            self.state -= 1
            self._arrive_at(self._skip_values(start, 2))
        return 0

    def try_read_span(self) -> bool:
        if self.due == 0 or not self._try_span():
            return False
        self.due -= 1
        return True

    def _try_span(self) -> bool:
        marker = self.peek()
        if marker & ~0x1F == markers.FIXSTR:
            return self.try_span(1, marker - markers.FIXSTR)
        return marker == markers.STR8 and self.try_span(2, self.peek_ahead(1))

    def try_copy(self, cell: int, target: Any) -> bool:
        return self.due != 0 and self._try_copy(cell, target)

    def copy_elements(self, cell: int, target: Any) -> bool:
        while self.due:
            if not self._try_copy(cell, target):
                return False
        self.close_frame()
        return True

    def copy_members(self, table: authoring.NameTable, cells: Any, expected: int) -> int:
        while True:
            index = self._next_member(table, expected)
            cell = cells.cell_at(expected)
            if index != expected or not cell or not self._try_copy(cell, cells.target_at(index)):
                self.expected = expected
                return index
            expected += 1

    def _try_copy(self, cell: int, target: Any) -> bool:
        marker = self.peek()
        if cell == authoring.Cell.UTF8:
            is_copied = self._try_copy_text(marker, target)
        elif cell == authoring.Cell.INSTANT:
            is_copied = self._try_copy_instant(marker, target)
        else:
            is_copied = self._try_copy_number(marker, cell, target)
        if is_copied:
            self.due -= 1
            target.count_copied()
        return is_copied  # type: ignore[no-any-return]

    def _try_copy_text(self, marker: int, target: Any) -> Any:
        if marker & ~0x1F == markers.FIXSTR:
            return target.try_put_text(self, 1, marker - markers.FIXSTR)
        if marker == markers.STR8:
            return target.try_put_text(self, 2, self.peek_ahead(1))
        return marker == markers.STR16 and target.try_put_text(self, 3, self.peek_ahead(1) * 256 | self.peek_ahead(2))

    def _try_copy_instant(self, marker: int, target: Any) -> bool:
        start = self.position
        if (marker != markers.FIXEXT4 and marker != markers.FIXEXT8) or self.peek_ahead(1) != 0xFF:
            return False
        self.step_over(2)
        packed = self.take_unsigned(4) if marker == markers.FIXEXT4 else self.take_unsigned(8)
        if packed >> 34 > 999999999:
            self.move_to(start)
            return False
        target.put_integer((packed - (packed >> 34 << 34)) * 1000000 + (packed >> 34) // 1000, 8)
        return True

    def _try_copy_number(self, marker: int, cell: int, target: Any) -> bool:
        if cell == authoring.Cell.FLAG and marker & ~1 == markers.FALSE:
            target.put_integer(self.take() & 1, 1)
        elif cell == authoring.Cell.DOUBLE and marker == markers.FLOAT64:
            self.advance()
            target.put_integer(self.take_signed(8), 8)
        elif cell != authoring.Cell.INT64:
            return False
        elif 0 <= marker <= markers.LAST_POSITIVE_FIXINT or marker >= markers.NEGATIVE_FIXINT:
            target.put_integer(self.take_signed(1), 8)
        elif markers.UINT8 <= marker <= markers.UINT32:
            target.put_integer(self._take_length(marker - markers.UINT8), 8)
        elif markers.INT8 <= marker <= markers.INT64 or (marker == markers.UINT64 and self.peek_ahead(1) < 0x80):
            self.advance()
            target.put_integer(self.take_signed(8 if marker == markers.UINT64 else 1 << (marker - markers.INT8)), 8)
        else:
            return False
        return True

    def read_binary(self) -> bytes:
        return self.take_bytes(self._take_binary_header())

    def read_binary_view(self) -> memoryview:
        return self.take_binary_view(self._take_binary_header())

    def read_dynamic_number(self) -> authoring.Number:
        if self.next_token() != authoring.Token.NUMBER:
            raise self.mismatch("a number")
        width = WIDTHS.get(self.peek())
        return authoring.Number(self.read_any(), width)

    def read_digits(self) -> Any:
        if not self.own_extensions or self.peek() != markers.FIXEXT16 or self.peek_extension() != markers.Code.DECIMAL:
            return authoring.Decoder.read_digits(self)
        self.due -= 1
        self.take_extension_header()
        return fixed_point.take(self)

    def read_plain(self, kinds: int) -> Any:
        marker = self._begin_value()
        if _is_array(marker):
            return self._array(marker, kinds)
        if _is_map(marker):
            return self._map(marker, kinds)
        return self._scalar(marker, kinds)

    def skip(self) -> int:
        self._begin_value()
        return self._arrive_at(self._skip_values(self.position, 1))

    def skip_key(self) -> int:
        self.state -= 1
        self.due = 2
        return self.skip()

    # Extensions

    def peek_extension(self) -> int:
        """The code of the extension that is next, or `Code.NONE`."""
        marker = self.peek()
        if self.due != 0 and markers.FIXEXT1 <= marker <= markers.FIXEXT16:
            code = self.peek_ahead(1)
        elif self.due != 0 and markers.EXT8 <= marker <= markers.EXT32:
            code = self.peek_ahead(1 + (1 << (marker - markers.EXT8)))
        else:
            return markers.Code.NONE
        if code == markers.END:
            raise self.cut_short("", self.size)
        return code - 0x100 if code > 0x7F else code

    def try_read_extension(self) -> authoring.Extension | None:
        code = self.peek_extension()
        if code == markers.Code.NONE:
            return None
        start = self.position
        try:
            plain = self.read_any()
        except authoring.LimitError:
            raise
        except authoring.SerializationError:
            # It has no plain value, but it can still be written back as it arrived.
            plain = NotImplemented
        portable = plain is not NotImplemented and type(plain) is not ext.ExtType and type(plain) is not ext.Timestamp
        return authoring.Extension("msgpack", self.slice(start, self.position), plain, portable)

    def try_read_reference(self) -> int:
        return self._take_id() if self.peek_extension() == markers.Code.REFERENCE else 0

    def try_begin_definition(self) -> int:
        if self.due == 0 or self.peek() != markers.FIXARRAY + 2 or self.peek_ahead(2) != markers.Code.DEFINITION:
            return 0
        if not markers.FIXEXT1 <= self.peek_ahead(1) <= markers.FIXEXT16:
            return 0
        self.try_read_start_vector()
        return self._take_id()

    def end_definition(self) -> int:
        return self.read_end_vector()

    def _take_id(self) -> int:
        start = self.position
        self.due -= 1
        size = self.take_extension_header()
        number = self.take_unsigned(size) if size == 1 or size == 2 or size == 4 else 0
        if number == 0:
            raise self.error("invalid reference: an id has 1, 2 or 4 bytes, and is at least 1", start)
        return number

    def read_extension(self) -> bytes:
        """The payload of an extension, uninterpreted."""
        if self.peek_extension() == markers.Code.NONE:
            raise self.mismatch("an extension")
        self.due -= 1
        size = self.take_extension_header()
        return self.take_bytes(size) if size > 16 else bytes(self.take_view(size))

    def extension_value(self, kinds: int) -> Any:
        """What the extension at the position means. The value has been counted as begun."""
        start = self.position
        self.due += 1
        code = self.peek_extension()
        ours = self.own_extensions and markers.Code.DECIMAL <= code <= markers.Code.LAST_OF_OURS
        if not kinds & authoring.Kind.NATIVE and not (ours and code <= markers.Code.BIG_INTEGER):
            raise self.refusal(kinds)
        self.due -= 1
        size = self.take_extension_header()
        if not ours and code != markers.Code.TIMESTAMP:
            return ext.ExtType(code, self.take_bytes(size))
        from shapeshift.msgpack import payloads

        if code == markers.Code.DECIMAL and size == 16:
            digits = fixed_point.take(self)
            return (
                payloads.parse_decimal(digits) if kinds & authoring.Kind.NATIVE else self.convert_number(digits, kinds)
            )
        payload = self.take_bytes(size) if size > 16 else bytes(self.take_view(size))
        try:
            value = payloads.interpret(code, payload)
        except authoring.SerializationError:
            raise
        except ValueError as error:
            raise self.error(f"invalid extension {code}: {error}", start) from None
        return value if kinds & authoring.Kind.NATIVE else self.integer_as(value, kinds)

    # Headers. Each starts on its marker.

    def _begin_value(self) -> int:
        if self.due == 0:
            raise self.mismatch("a value")
        self.due -= 1
        return self.peek()

    def _take_length(self, size_class: int) -> int:
        self.advance()
        if size_class == 0:
            return self.take_unsigned(1)
        return self.take_unsigned(2) if size_class == 1 else self.take_unsigned(4)

    def _take_array_header(self, marker: int) -> int:
        if marker < markers.ARRAY16:
            self.advance()
            return self.checked_count(marker - markers.FIXARRAY, 1)
        return self.checked_count(self._take_length(1 + marker - markers.ARRAY16), 1)

    def _take_map_header(self, marker: int) -> int:
        if marker < markers.MAP16:
            self.advance()
            return self.checked_count(marker - markers.FIXMAP, 2)
        return self.checked_count(self._take_length(1 + marker - markers.MAP16), 2)

    def _take_string_header(self, marker: int) -> int:
        if marker < markers.STR8:
            self.advance()
            return marker - markers.FIXSTR
        return self._take_length(marker - markers.STR8)

    def _take_binary_header(self) -> int:
        if self.due == 0 or not markers.BIN8 <= self.peek() <= markers.BIN32:
            raise self.mismatch("bytes")
        self.due -= 1
        return self._take_length(self.peek() - markers.BIN8)

    def take_extension_header(self) -> int:
        """Passes the marker, the size and the code of an extension, and gives the size."""
        if self.peek() >= markers.FIXEXT1:
            size = 1 << (self.take() - markers.FIXEXT1)
        else:
            size = self._take_length(self.peek() - markers.EXT8)
        self.take()
        return size

    # Whole values. These need no frames, because they keep their place in local variables.

    def _scalar(self, marker: int, kinds: int) -> Any:
        if _is_string(marker):
            if kinds & authoring.Kind.STR:
                return self.take_text(self._take_string_header(marker))
        elif 0 <= marker <= markers.LAST_POSITIVE_FIXINT or marker >= markers.UINT8:
            return self._integer(marker, kinds)
        elif marker == markers.FLOAT64:
            if kinds & authoring.Kind.FLOAT:
                self.advance()
                return self.take_float(8)
        elif marker == markers.NIL:
            if kinds & authoring.Kind.NONE:
                self.advance()
                return None
        elif (marker == markers.FALSE or marker == markers.TRUE) and kinds & authoring.Kind.BOOL:
            self.advance()
            return marker == markers.TRUE
        return self._rare_scalar(marker, kinds)

    def _integer(self, marker: int, kinds: int) -> Any:
        # Between the sized integers and the negative ones, no marker is an integer's.
        if markers.INT64 < marker < markers.NEGATIVE_FIXINT:
            if marker > markers.FIXEXT16:
                raise self.refusal(kinds)
            return self.extension_value(kinds)
        self.advance()
        if marker <= markers.LAST_POSITIVE_FIXINT:
            value = marker
        elif marker >= markers.NEGATIVE_FIXINT:
            value = marker - 0x100
        elif marker == markers.UINT32:
            value = self.take_unsigned(4)
        elif marker == markers.UINT16:
            value = self.take_unsigned(2)
        elif marker == markers.UINT8:
            value = self.take_unsigned(1)
        elif marker == markers.UINT64:
            return self.integer_as(self.take_unsigned(8), kinds)
        else:
            value = self.take_signed(1 << (marker - markers.INT8))
        return self.new_int(value) if kinds & authoring.Kind.INT else self.integer_as(value, kinds)

    def _rare_scalar(self, marker: int, kinds: int) -> Any:
        if marker == markers.FLOAT32 or marker == markers.FLOAT64:
            self.advance()
            return self.float_as(self.take_float(4 if marker == markers.FLOAT32 else 8), kinds)
        if markers.BIN8 <= marker <= markers.BIN32 and kinds & authoring.Kind.NATIVE:
            return self.take_bytes(self._take_length(marker - markers.BIN8))
        if markers.EXT8 <= marker <= markers.EXT32:
            return self.extension_value(kinds)
        raise self.refusal(kinds)

    def _array(self, marker: int, kinds: int) -> list[Any]:
        if not kinds & authoring.Kind.VECTOR:
            raise self.refusal(kinds)
        count = self._take_array_header(marker)
        self.enter()
        inner = kinds >> authoring.Kind.LEVEL
        base = self.top
        items = None
        step = -1
        try:
            for index in range(count):
                step = index
                marker = self.peek()
                if _is_array(marker):
                    self.push(self._array(marker, inner))
                elif _is_map(marker):
                    self.push(self._map(marker, inner))
                else:
                    self.push(self._scalar(marker, inner))
                step = -1
                if self.top - base == authoring.Batch.SIZE:
                    items = self.gather_list(base, items)
        finally:
            if step >= 0:
                authoring.note_step(step)
        self.leave()
        return self.gather_list(base, items)

    def _map(self, marker: int, kinds: int) -> dict[Any, Any]:
        if not kinds & authoring.Kind.MAP:
            raise self.refusal(kinds)
        left = self._take_map_header(marker)
        self.enter()
        inner = kinds >> authoring.Kind.LEVEL
        base = self.top
        entries = census = None
        step = -1
        try:
            while left:
                left -= 1
                marker = self.peek()
                if _is_string(marker):
                    self.push(self.take_key(self._take_string_header(marker)))
                else:
                    self.push(self._other_key(kinds))
                    census = self.count_hash(self.held(self.top - 1), census)
                step = self.top - 1
                marker = self.peek()
                if _is_array(marker):
                    self.push(self._array(marker, inner))
                elif _is_map(marker):
                    self.push(self._map(marker, inner))
                else:
                    self.push(self._scalar(marker, inner))
                step = -1
                if self.top - base == authoring.Batch.SIZE:
                    entries = self.gather_dict(base, entries)
        finally:
            if step >= 0:
                authoring.note_step(self.held(step))
        self.leave()
        return self.gather_dict(base, entries)

    def _other_key(self, kinds: int) -> Any:
        self.due += 1
        if not kinds & authoring.Kind.NATIVE:
            raise self.mismatch("a string for a key")
        return self.read_any_key()

    def _skip_values(self, at: int, count: int) -> int:
        """Passes values from an offset, and gives the offset after them, which may be past the end."""
        while count:
            count -= 1
            marker = self.byte_at(at)
            inner = -1
            if marker & ~0x1F == markers.FIXSTR:
                at += 1 + marker - markers.FIXSTR
            elif marker & ~0x1F == markers.FIXMAP:
                at += 1
                inner = marker - markers.FIXARRAY if marker >= markers.FIXARRAY else 2 * (marker - markers.FIXMAP)
            elif marker == markers.FLOAT64:
                at += 9
            elif marker == markers.UINT32:
                at += 5
            elif 0 <= marker <= markers.NIL or marker >= markers.NEGATIVE_FIXINT or marker & ~1 == markers.FALSE:
                at += 1
            elif markers.FLOAT32 <= marker <= markers.INT64:
                at += 1 + (1 << (marker & 3))
            elif marker == markers.STR8 and self.byte_at(at + 1) >= 0:
                at += 2 + self.byte_at(at + 1)
            else:
                inner = self._skip_rare_value(at)
                at = self.position
            if inner >= 0:
                self.enter()
                if inner:
                    at = self._skip_values(at, inner)
                self.leave()
        return at

    def _skip_rare_value(self, at: int) -> int:
        """Passes a value that has a length and gives -1, or passes a header and gives its number of values."""
        self._arrive_at(at)
        marker = self.peek()
        if _is_array(marker):
            return self.possible_count(self._take_length(1 + marker - markers.ARRAY16), 1)
        if _is_map(marker):
            return 2 * self.possible_count(self._take_length(1 + marker - markers.MAP16), 2)
        if marker == markers.END or marker == markers.NEVER_USED:
            raise self.refusal(authoring.Kind.ANY)
        if _is_string(marker):
            self.step_over(self._take_string_header(marker))
        elif marker <= markers.BIN32:
            self.step_over(self._take_length(marker - markers.BIN8))
        else:
            self.step_over(self.take_extension_header())
        return -1

    def _arrive_at(self, at: int) -> int:
        if at > self.size:
            raise self.cut_short("", self.size)
        self.step_over(at - self.position)
        return 0
