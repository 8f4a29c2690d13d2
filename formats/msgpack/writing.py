"""MessagePack's grammar, for writing."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.msgpack import fixed_point, markers
from shapeshift.msgpack.reading import WIDTHS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INTEGER_MARKERS = {width: marker for marker, width in WIDTHS.items() if "int" in width}


class MsgPackEncoder(authoring.Encoder):
    """Writes MessagePack, each value in its shortest form."""

    def __init__(self, own_extensions: bool) -> None:
        super().__init__()
        self.own_extensions = own_extensions
        self.native_keys = True

    def write_null(self) -> int:
        self.put(markers.NIL)
        return 0

    def write_bool(self, value: bool) -> int:
        self.put(markers.TRUE if value else markers.FALSE)
        return 0

    def write_int(self, value: int) -> int:
        return self._int(value)

    def write_float(self, value: float) -> int:
        self.put_marked_float(markers.FLOAT64, value, 8)
        return 0

    def write_float32(self, value: float) -> int:
        self.put_marked_float(markers.FLOAT32, value, 4)
        return 0

    def write_string(self, value: str) -> int:
        return self._string(value)

    def write_utf8(self, source: Any, start: int, stop: int) -> int:
        self._string_header(stop - start)
        source.put_in(self, start, stop)
        return 0

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        size = len(data) if type(data) is bytes else memoryview(data).nbytes
        self.check_binary_length(size)
        if size <= 0xFF:
            self.put_marked(markers.BIN8, size, 1)
        else:
            self.put_size(markers.BIN16, size)
        self.put_bytes(data)
        return 0

    def try_write_binary_as(self, size: int, stand_in: bytes) -> bool:
        self.put_size(markers.BIN16, size)
        self.put_bytes(stand_in)
        return True

    def write_spelling(self) -> int:
        if self.spelling_size < 32:
            self.put(markers.FIXSTR | self.spelling_size)
        else:
            self.put_marked(markers.STR8, self.spelling_size, 1)
        self.put_spelling()
        return 0

    def write_start_map(self, count: int) -> int:
        self.enter()
        return self._header(markers.FIXMAP, markers.MAP16, count)

    def write_name(self, name: str) -> int:
        return self._string(name)

    def write_end_map(self) -> int:
        self.leave()
        return 0

    def write_start_vector(self, count: int) -> int:
        self.enter()
        return self._header(markers.FIXARRAY, markers.ARRAY16, count)

    def write_end_vector(self) -> int:
        self.leave()
        return 0

    def write_digits(self, digits: str) -> int:
        if not (self.own_extensions and fixed_point.try_write(self, digits)):
            self._string(digits)
        return 0

    def try_write_digits_as_number(self, digits: str) -> bool:
        if self.own_extensions:
            return fixed_point.try_write(self, digits)
        # The option says that every Decimal is text.
        return authoring.Encoder.try_write_digits_as_number(self, digits)

    def write_dynamic_number(self, number: authoring.Number) -> int:
        marker = _INTEGER_MARKERS.get(number.width or "")
        if marker is None or not authoring.fits_width(number):
            return authoring.Encoder.write_dynamic_number(self, number)
        self.put(marker)
        self.put_bytes(int(number.value).to_bytes(1 << (marker & 3), signed=marker >= markers.INT8))
        return 0

    def try_write_extension(self, extension: authoring.Extension) -> bool:
        if extension.format_name != "msgpack":
            return False
        self.put_bytes(extension.encoded)
        return True

    def write_reference(self, number: int) -> int:
        return self._id(markers.Code.REFERENCE, number)

    def begin_definition(self, number: int) -> Any:
        self.write_start_vector(2)
        self._id(markers.Code.DEFINITION, number)

    def end_definition(self, begun: Any) -> int:
        return self.write_end_vector()

    def _id(self, code: int, number: int) -> int:
        size_class = (number > 0xFF) + (number > 0xFFFF)
        self.put(markers.FIXEXT1 + size_class)
        self.put_marked(code, number, 1 << size_class)
        return 0

    def encode_name(self, name: str) -> bytes:
        self.write_name(name)
        return self.take_output()

    def try_write_scalar(self, value: Any, kinds: int) -> bool:
        return self._scalar(value, kinds)

    def begin_members(self, table: authoring.MemberTable, instance: Any) -> int:
        self.enter()
        self._header(markers.FIXMAP, markers.MAP16, table.count)
        index = self._members(table, instance, 0)
        if index == table.count:
            self.leave()
        return index

    def write_scalar_members(self, table: authoring.MemberTable, instance: Any, index: int) -> int:
        return self._members(table, instance, index)

    def begin_items(self, table: authoring.MemberTable, items: tuple[Any, ...]) -> int:
        self.enter()
        self._header(markers.FIXARRAY, markers.ARRAY16, len(items))
        index = self._row(table, items, 0)
        if index == len(items):
            self.leave()
        return index

    def write_scalar_items(self, table: authoring.MemberTable, items: tuple[Any, ...], index: int) -> int:
        return self._row(table, items, index)

    def try_write_container(self, value: Any, kinds: int) -> bool:
        return self._container(value, kinds)

    # Whole values, with no call through the token methods.

    def _members(self, table: authoring.MemberTable, instance: Any, index: int) -> int:
        busy = True
        try:
            while index < table.count:
                self.put_name(table, index)
                kinds = table.scalars_at(index)
                if not (kinds and self._scalar(table.stored(index, instance), kinds)):
                    kinds = table.kinds_at(index)
                    if not (kinds and self._plain_member(table.stored(index, instance), kinds)):
                        break
                index += 1
            busy = False
        finally:
            if busy:
                authoring.note_step(table.names[index], instance)
        return index

    def _row(self, table: authoring.MemberTable, items: tuple[Any, ...], index: int) -> int:
        count, last = len(items), table.count - 1
        busy = True
        try:
            while 0 <= index < count and self._scalar(items[index], table.scalars_at(min(index, last))):
                index += 1
            busy = False
        finally:
            if busy:
                authoring.note_step(index)
        return index

    def _container(self, value: Any, kinds: int) -> bool:
        if type(value) is list and kinds & authoring.Kind.VECTOR:
            return self._try_empty(value) or self._items(value, kinds >> authoring.Kind.LEVEL)
        if type(value) is dict and kinds & authoring.Kind.MAP:
            return self._entries(value, kinds >> authoring.Kind.LEVEL)
        return False

    def _try_empty(self, items: list[Any]) -> bool:
        if len(items):
            return False
        self.enter()
        self.put(markers.FIXARRAY)
        self.leave()
        return True

    def _plain_member(self, value: Any, kinds: int) -> bool:
        if type(value) is list and kinds & authoring.Kind.VECTOR and self._try_empty(value):
            return True
        # With `Any` among the kinds this might fail, and the member's codec would try it again.
        return kinds > 0 and self.try_write_plain(value, kinds)

    def _items(self, items: list[Any], kinds: int) -> bool:
        count = len(items)
        self.check_count(count)
        self.enter()
        self._header(markers.FIXARRAY, markers.ARRAY16, count)
        index = 0
        busy = True
        try:
            for item in items:
                if not (self._scalar(item, kinds) or self._container(item, kinds)):
                    break
                index += 1
            busy = False
        finally:
            if busy:
                authoring.note_step(index, items)
        self.leave()
        return index == count == len(items)

    def _entries(self, entries: dict[Any, Any], kinds: int) -> bool:
        left = len(entries)
        self.check_count(left)
        self.enter()
        self._header(markers.FIXMAP, markers.MAP16, left)
        key = None
        busy = True
        try:
            for key, item in entries.items():
                if type(key) is not str:
                    break
                self._string(key)
                if not (self._scalar(item, kinds) or self._container(item, kinds)):
                    break
                left -= 1
            busy = False
        finally:
            if busy:
                authoring.note_step(key, entries)
        self.leave()
        return left == 0

    def _scalar(self, value: Any, kinds: int) -> bool:
        if type(value) is str and kinds & authoring.Kind.STR:
            self._string(value)
        elif type(value) is int and kinds & authoring.Kind.INT:
            self._int(value)
        elif type(value) is float and kinds & authoring.Kind.FLOAT:
            self.put_marked_float(markers.FLOAT64, value, 8)
        elif value is None and kinds & authoring.Kind.NONE:
            self.put(markers.NIL)
        elif type(value) is bool and kinds & authoring.Kind.BOOL:
            self.put(markers.TRUE if value is True else markers.FALSE)
        else:
            return False
        return True

    def write_extension(self, code: int, payload: bytes) -> int:
        """An extension with any code."""
        size = len(payload)
        if size > 16:
            self.check_binary_length(size)
        if size in (1, 2, 4, 8, 16):
            self.put(markers.FIXEXT1 + (size > 1) + (size > 2) + (size > 4) + (size > 8))
        elif size <= 0xFF:
            self.put_marked(markers.EXT8, size, 1)
        else:
            self.put_size(markers.EXT16, size)
        self.put(code)
        self.put_bytes(payload)
        return 0

    def _int(self, number: Any) -> int:
        if not self.load_integer(number):
            return self.write_wide_int(number)
        value = self.integer
        if value >= 0:
            # With no branch, since sizes are often as good as random. Cython would box a literal beyond 32 bits.
            size_class = (value > markers.LAST_POSITIVE_FIXINT) + (value > 0xFF) + (value > 0xFFFF) + (value >> 32 != 0)
            self.put_marked(markers.UINT8 - 1 + size_class if size_class else value, value, 1 << size_class >> 1)
        elif value >= -32:
            self.put(value)
        elif value >= -0x80:
            self.put_marked(markers.INT8, value, 1)
        elif value >= -0x8000:
            self.put_marked(markers.INT16, value, 2)
        elif value >> 31 == -1:
            self.put_marked(markers.INT32, value, 4)
        else:
            self.put_marked(markers.INT64, value, 8)
        return 0

    def write_wide_int(self, number: Any) -> int:
        """An integer beyond 64 signed bits."""
        if number > 0 and number.bit_length() <= 64:
            self.put_marked(markers.UINT64, number, 8)
            return 0
        if not self.own_extensions:
            raise authoring.SerializationError("an integer beyond 64 bits needs own_extensions=True")
        size = (number if number >= 0 else ~number).bit_length() // 8 + 1
        return self.write_extension(markers.Code.BIG_INTEGER, number.to_bytes(size, signed=True))

    def _string(self, text: Any) -> int:
        if not self.try_put_short(markers.FIXSTR, text):
            self._string_header(self.utf8_size(text))
            self.put_utf8(text)
        return 0

    def _string_header(self, size: int) -> int:
        if size < 32:
            self.put(markers.FIXSTR | size)
        elif size <= 0xFF:
            self.put_marked(markers.STR8, size, 1)
        else:
            self.put_size(markers.STR16, size)
        return 0

    def _header(self, fixed: int, marker16: int, count: int) -> int:
        if count < 16:
            self.put(fixed | count)
            return 0
        return self.put_size(marker16, count)

    def put_size(self, marker16: int, size: int) -> int:
        """The 16-bit form of a header, or the 32-bit form, whose marker is the next one."""
        if size <= 0xFFFF:
            self.put_marked(marker16, size, 2)
        elif not size >> 16 >> 16:
            self.put_marked(marker16 + 1, size, 4)
        else:
            raise authoring.SerializationError("MessagePack holds at most 4294967295 bytes or entries in one value")
        return 0
