"""Compact JSON in UTF-8."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.json import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SHORT_ESCAPES = dict(zip(b'"\\\b\f\n\r\t', b'"\\bfnrt', strict=True))
_ESCAPES = tuple([b"\\%c" % _SHORT_ESCAPES[c] if c in _SHORT_ESCAPES else b"\\u%04x" % c for c in range(0x80)])
# The same table, under a name that other modules can see when this one is compiled.
ESCAPES = _ESCAPES


class JsonEncoder(authoring.Encoder):
    """Writes JSON. Every value is followed by a comma and the last is taken back, so there is no state."""

    def __init__(self, allow_nan: bool, indenter: Callable[[bytes, int], bytes] | None) -> None:
        super().__init__()
        self.allow_nan = allow_nan
        self.nan_as_null = False
        self.indenter = indenter
        self.settled_depth = 0

    def finish(self) -> bytes:
        self.unput(markers.COMMA)
        output = self.take_output()
        return output if self.indenter is None else self.indenter(output, self.settled_depth)

    def begin(self) -> int:
        self.settled_depth = 0
        return authoring.Encoder.begin(self)

    def take_settled_output(self) -> bytes:
        # The comma after an element is taken back if it was the last.
        self.unput(markers.COMMA)
        output = self.take_output()
        self.put(markers.COMMA)
        if self.indenter is not None:
            output = self.indenter(output, self.settled_depth)
            self.settled_depth = self.depth
        return output

    def write_null(self) -> int:
        self.put_word(b"null,", 5)
        return 0

    def write_bool(self, value: bool) -> int:
        return self._bool(value)

    def write_int(self, value: int) -> int:
        return self._int(value)

    def write_float(self, value: float) -> int:
        return self._float(value)

    def write_single(self, value: float) -> int:
        return 0 if self.try_put_single(value, markers.COMMA) else self._non_finite(value)

    def write_numbers(self, buffer: Any, at: int, stop: int) -> int:
        return self.put_numbers(buffer, at, stop, markers.COMMA)

    def write_string(self, value: str) -> int:
        self.put_quoted(value, _ESCAPES, markers.COMMA)
        return 0

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        self.put(markers.QUOTE)
        self.put_base64(data)
        self.put_word(b'",', 2)
        return 0

    def write_loaded_int(self) -> int:
        self.put_decimal(self.integer, markers.COMMA)
        return 0

    def write_loaded_int_as_string(self) -> int:
        self.put(markers.QUOTE)
        start = self.written_size()
        self.put_decimal(self.integer, markers.QUOTE)
        self.check_string_length(self.written_size() - start - 1)
        self.put(markers.COMMA)
        return 0

    def write_utf8(self, source: Any, start: int, stop: int) -> int:
        source.put_quoted_in(self, start, stop, _ESCAPES, markers.COMMA)
        return 0

    def write_spelling(self) -> int:
        self.put_quoted_spelling(markers.COMMA)
        return 0

    def write_spelling_as_name(self) -> int:
        self.put_quoted_spelling(markers.COLON)
        return 0

    def write_start_map(self, count: int) -> int:
        self.enter()
        self.put(markers.BEGIN_OBJECT)
        return 0

    def write_name(self, name: str) -> int:
        self.put_quoted(name, _ESCAPES, markers.COLON)
        return 0

    def write_end_map(self) -> int:
        return self._end_with(b"},")

    def write_start_vector(self, count: int) -> int:
        self.enter()
        self.put(markers.BEGIN_ARRAY)
        return 0

    def write_end_vector(self) -> int:
        return self._end_with(b"],")

    def write_digits(self, digits: str) -> int:
        # Infinity and NaN have no number, but a string reads back as a Decimal too.
        if "N" in digits or "I" in digits:
            return self.write_string(digits)
        self.put_utf8(digits)
        self.put(markers.COMMA)
        return 0

    def write_dynamic_number(self, number: authoring.Number) -> int:
        if number.digits is None:
            return authoring.Encoder.write_dynamic_number(self, number)
        return self._literal(number.digits.encode())

    def encode_name(self, name: str) -> bytes:
        self.write_name(name)
        return self.take_output()

    def try_write_scalar(self, value: Any, kinds: int) -> bool:
        return self._scalar(value, kinds)

    def begin_members(self, table: authoring.MemberTable, instance: Any) -> int:
        self.enter()
        self.put(markers.BEGIN_OBJECT)
        index = self._members(table, instance, 0)
        if index == table.count:
            self._end_with(b"},")
        return index

    def write_scalar_members(self, table: authoring.MemberTable, instance: Any, index: int) -> int:
        return self._members(table, instance, index)

    def begin_items(self, table: authoring.MemberTable, items: tuple[Any, ...]) -> int:
        self.enter()
        self.put(markers.BEGIN_ARRAY)
        index = self._row(table, items, 0)
        if index == len(items):
            self._end_with(b"],")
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
        self.put_word(b"[],", 3)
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
        self.put(markers.BEGIN_ARRAY)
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
        self._end_with(b"],")
        return index == count == len(items)

    def _entries(self, entries: dict[Any, Any], kinds: int) -> bool:
        left = len(entries)
        self.check_count(left)
        self.enter()
        self.put(markers.BEGIN_OBJECT)
        key = None
        busy = True
        try:
            for key, item in entries.items():
                if type(key) is not str:
                    break
                self.put_quoted_name(key, _ESCAPES, markers.COLON)
                if not (self._scalar(item, kinds) or self._container(item, kinds)):
                    break
                left -= 1
            busy = False
        finally:
            if busy:
                authoring.note_step(key, entries)
        self._end_with(b"},")
        return left == 0

    def _scalar(self, value: Any, kinds: int) -> bool:
        if type(value) is str and kinds & authoring.Kind.STR:
            self.put_quoted(value, _ESCAPES, markers.COMMA)
        elif type(value) is int and kinds & authoring.Kind.INT:
            self._int(value)
        elif type(value) is float and kinds & authoring.Kind.FLOAT:
            self._float(value)
        elif value is None and kinds & authoring.Kind.NONE:
            self.put_word(b"null,", 5)
        elif type(value) is bool and kinds & authoring.Kind.BOOL:
            self._bool(value is True)
        else:
            return False
        return True

    def _end_with(self, closer: bytes) -> int:
        self.leave()
        self.unput(markers.COMMA)
        self.put_word(closer, 2)
        return 0

    def _bool(self, value: bool) -> int:
        if value:
            self.put_word(b"true,", 5)
        else:
            self.put_word(b"false,", 6)
        return 0

    def _int(self, value: Any) -> int:
        if not self.load_integer(value):
            return self._literal(authoring.integer_digits(value))
        self.put_decimal(self.integer, markers.COMMA)
        return 0

    def _float(self, value: float) -> int:
        if not self.try_put_float(value, markers.COMMA):
            self._non_finite(value)
        return 0

    def _non_finite(self, value: float) -> int:
        if self.nan_as_null:
            self.conversions += 1
            return self.write_null()
        if not self.allow_nan:
            raise authoring.SerializationError(
                f"JSON has no {value}; pass allow_nan=True to write it, or nan_as_null=True to write null"
            )
        return self._literal(b"Infinity" if value > 0 else b"-Infinity" if value < 0 else b"NaN")

    def _literal(self, text: bytes) -> int:
        self.put_bytes(text)
        self.put(markers.COMMA)
        return 0
