"""UBJSON's grammar, for reading."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.ubjson import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WIDTHS = {
    markers.INT8: "int8",
    markers.UINT8: "uint8",
    markers.INT16: "int16",
    markers.INT32: "int32",
    markers.INT64: "int64",
    markers.FLOAT32: "float32",
    markers.FLOAT64: "float64",
    markers.HIGH_PRECISION: "high-precision",
}


def integer_size(marker: int) -> int:
    """How many bytes follow an integer's marker. 0 for any other marker."""
    if marker == markers.UINT8 or marker == markers.INT8:
        return 1
    if marker == markers.INT16:
        return 2
    if marker == markers.INT32:
        return 4
    return 8 if marker == markers.INT64 else 0


def body_size(marker: int) -> int:
    """How many bytes follow a value's marker. -1 if that varies, or if this is no value's marker."""
    if marker == markers.NULL_VALUE or marker == markers.TRUE or marker == markers.FALSE:
        return 0
    if marker == markers.CHAR:
        return 1
    if marker == markers.FLOAT32:
        return 4
    return 8 if marker == markers.FLOAT64 else integer_size(marker) or -1


def is_value(marker: int) -> bool:
    """Whether a marker starts a value."""
    if marker == markers.STRING or marker == markers.HIGH_PRECISION:
        return True
    return marker == markers.ARRAY or marker == markers.OBJECT or body_size(marker) >= 0


def is_name_due(due: int, state: int) -> bool:
    """Whether a frame is an object that is between entries."""
    return state & markers.IN_OBJECT != 0 and due & 1 == 0


def _block_size(count: int, size: int) -> int:
    # Compiled, this is unsigned, so that no count which `checked_count` allows can overflow it.
    return count * size


class UbjsonDecoder(authoring.FusedDecoder):
    """Reads UBJSON. A value is a marker and a body, and in a typed container the frame holds the marker."""

    def __init__(self) -> None:
        super().__init__()
        # Loaded now, so that no payload causes an import.
        self.parse_decimal = authoring.parse_decimal
        # What is left of the call's allowance for elements that take no bytes, and the arrays that have drawn on it.
        self.bodiless_left = markers.MOST_BODILESS
        self.bodiless_places: set[int] = set()

    def end(self) -> int:
        if self.bodiless_places:
            self.bodiless_left = markers.MOST_BODILESS
            self.bodiless_places.clear()
        return authoring.Decoder.end(self)

    # Tokens

    def next_token(self) -> authoring.Token:
        if self.due == 0:
            return authoring.Token.END_MAP if self.state & markers.IN_OBJECT else authoring.Token.END_VECTOR
        marker = self._peek_marker()
        if marker == markers.NOT_DUE:
            marker = self._peek_past_no_ops()
            if marker == markers.OBJECT_END and self.due < 0:
                return authoring.Token.END_MAP
            return authoring.Token.END_DOCUMENT if marker == markers.END else authoring.Token.PROPERTY_NAME
        if marker == markers.END:
            return authoring.Token.END_DOCUMENT
        if marker == markers.OBJECT:
            return authoring.Token.START_MAP
        if marker == markers.ARRAY:
            return authoring.Token.BINARY if self._peek_array_type() == markers.UINT8 else authoring.Token.START_VECTOR
        if marker == markers.ARRAY_END and self.due < 0 and self.state == markers.IN_ARRAY:
            return authoring.Token.END_VECTOR
        if marker == markers.STRING or marker == markers.CHAR:
            return authoring.Token.STRING
        if marker == markers.NULL_VALUE:
            return authoring.Token.NULL
        if marker == markers.TRUE or marker == markers.FALSE:
            return authoring.Token.BOOLEAN
        if not is_value(marker):
            raise self._unexpected(marker, "a value", self.position)
        return authoring.Token.NUMBER

    def try_read_null(self) -> bool:
        return self._try_begin(markers.NULL_VALUE)

    def try_read_start_map(self) -> bool:
        if not self._try_begin(markers.OBJECT):
            return False
        element = self._take_type()
        count = self._take_object_count()
        self.open_frame(2 * count, markers.IN_OBJECT | element << markers.TYPE_SHIFT)
        return True

    def try_read_end_map(self) -> bool:
        return is_name_due(self.due, self.state) and self._try_close(markers.OBJECT_END)

    def try_read_start_vector(self) -> bool:
        if not self._try_begin(markers.ARRAY):
            return False
        element = self._take_type()
        count = self._take_array_count(element)
        self.open_frame(count, markers.IN_ARRAY | element << markers.TYPE_SHIFT)
        return True

    def try_read_end_vector(self) -> bool:
        return self.state & markers.IN_ARRAY != 0 and self._try_close(markers.ARRAY_END)

    def count_left(self) -> int | None:
        if self.state == 0 or self.due < 0:
            return None
        return self.due >> 1 if self.state & markers.IN_OBJECT else self.due

    def read_name(self) -> Any:
        if self.due == 0 or not is_name_due(self.due, self.state):
            raise self.error("no name is due here", self.position)
        self.due -= 1
        return self.take_key(self._take_length(self._take_marker()))

    def try_read_member(self, table: authoring.NameTable, index: int) -> bool:
        if self.due == 0 or not self.try_take_name(table, index):
            return False
        self.due -= 1
        return True

    def read_binary(self) -> bytes:
        return self.take_bytes(self._take_binary_header())

    def read_binary_view(self) -> memoryview:
        return self.take_binary_view(self._take_binary_header())

    def read_dynamic_number(self) -> authoring.Number:
        if self.next_token() != authoring.Token.NUMBER:
            raise self.mismatch("a number")
        marker = self._begin_value()
        if marker != markers.HIGH_PRECISION:
            return authoring.Number(self._value(marker, authoring.Kind.NUMERIC), WIDTHS[marker])
        number = authoring.number_from_digits(self._take_digits())
        number.width = WIDTHS[marker]
        return number

    def read_digits(self) -> Any:
        if self._try_begin(markers.HIGH_PRECISION):
            return self._take_digits()
        return authoring.Decoder.read_digits(self)

    def try_read_packed_vector(self) -> tuple[str, memoryview] | None:
        element = self._peek_array_type() if self._peek_marker() == markers.ARRAY else 0
        size = body_size(element)
        if size <= 0 or element == markers.CHAR:
            return None
        self._begin_value()
        self._take_type()
        count = self._take_array_count(element)
        return f">{WIDTHS[element][0]}{size}", self.take_view(_block_size(count, size))

    def read_plain(self, kinds: int) -> Any:
        return self._value(self._begin_value(), kinds)

    def skip(self) -> int:
        return self._skip_body(self._begin_value())

    def skip_key(self) -> int:
        self.due -= 1
        self.step_over(self._take_length(self._take_marker()))
        return 0

    # What only UBJSON has

    def try_read_char(self) -> str | None:
        """Consumes a `C` and gives its character. Gives None for anything else, such as the same text as an `S`."""
        return self._take_char() if self._try_begin(markers.CHAR) else None

    # Markers

    def _peek_past_no_ops(self) -> int:
        marker = self.peek()
        while marker == markers.NO_OP:
            self.advance()
            marker = self.peek()
        return marker

    def _take_marker(self) -> int:
        marker = self.take()
        while marker == markers.NO_OP:
            marker = self.take()
        return marker

    def _peek_marker(self) -> int:
        if self.due == 0 or is_name_due(self.due, self.state):
            return markers.NOT_DUE
        return self.state >> markers.TYPE_SHIFT or self._peek_past_no_ops()

    def _begin_value(self) -> int:
        """Counts the next value as read, moves to its body and gives its marker."""
        if self.due == 0 or is_name_due(self.due, self.state):
            raise self.mismatch("a value")
        self.due -= 1
        return self.state >> markers.TYPE_SHIFT or self._take_marker()

    def _try_begin(self, marker: int) -> bool:
        if self._peek_marker() != marker:
            return False
        self._begin_value()
        return True

    def _try_close(self, closer: int) -> bool:
        if self.due > 0:
            return False
        if self.due < 0:
            if self._peek_past_no_ops() != closer:
                self.require(1)
                return False
            self.advance()
        self.close_frame()
        return True

    def _unexpected(self, marker: int, expected: str, offset: int) -> Exception:
        found = f"'{chr(marker)}'" if 0x20 < marker < 0x7F else f"the byte 0x{marker:02X}"
        return self.error(f"expected the marker of {expected}, found {found}", offset)

    def _refuse(self, marker: int, kinds: int) -> Exception:
        """The error for a value whose marker has been taken, and which is none of the kinds."""
        if not is_value(marker):
            return self._unexpected(marker, "a value", self.position - 1)
        # As in a typed array, the value can then be read from its body alone, to say what it was.
        self.state = markers.IN_ARRAY | marker << markers.TYPE_SHIFT
        return self.refusal(kinds)

    # Headers

    def _take_integer(self, marker: int) -> int:
        if marker == markers.UINT8:
            return self.take()
        if marker == markers.INT32:
            return self.take_signed(4)
        if marker == markers.INT16:
            return self.take_signed(2)
        return self.take_signed(1) if marker == markers.INT8 else self.take_signed(8)

    def _take_length(self, marker: int) -> int:
        if marker == markers.UINT8:
            return self.take()
        start = self.position - 1
        if not integer_size(marker):
            raise self._unexpected(marker, "an integer, for a length", start)
        length = self._take_integer(marker)
        if length < 0:
            raise self.error(f"a length cannot be negative, and this is {length}", start)
        return length

    def _peek_array_type(self) -> int:
        """The `$` type of the array that is next, or 0."""
        header = 0 if self.state >> markers.TYPE_SHIFT else 1
        self.require(header + 1)
        if self.peek_ahead(header) != markers.TYPE:
            return 0
        self.require(header + 2)
        return self.peek_ahead(header + 1)

    def _take_type(self) -> int:
        """Passes the `$` part of a container's header. Gives the marker that its values share, or 0."""
        if self.peek() != markers.TYPE:
            # Only the next byte can tell that there is no header, and a stream may not have it yet.
            self.require(1)
            return 0
        self.advance()
        element = self.take()
        if not is_value(element):
            raise self._unexpected(element, "a value, for a container's type", self.position - 1)
        self.require(1)
        if self.peek() != markers.COUNT:
            raise self.error("a container with a type must have a count", self.position)
        return element

    def _take_count(self) -> int:
        """Passes the `#` part of a container's header. Gives the count, unchecked, or UNCOUNTED."""
        if self.peek() != markers.COUNT:
            return markers.UNCOUNTED
        self.advance()
        return self._take_length(self.take())

    def _take_object_count(self) -> int:
        count = self._take_count()
        return count if count < 0 else self.checked_count(count, 2)

    def _take_array_count(self, element: int) -> int:
        count = self._take_count()
        if count < 0:
            return count
        size = body_size(element)
        return self._allow_bodiless(count) if size == 0 else self.checked_count(count, max(size, 1))

    def _allow_bodiless(self, count: int) -> int:
        # A union or a stream may read an array several times, so each is charged once, by its place.
        place = self.origin + self.position
        if count and place not in self.bodiless_places:
            if count > self.bodiless_left:
                raise authoring.LimitError(
                    f"typed arrays of null, true or false declare more than {markers.MOST_BODILESS} elements in all"
                )
            self.bodiless_places.add(place)
            self.bodiless_left -= count
        if not self.partial:
            self.check_count(count)
        return count

    def _take_binary_header(self) -> int:
        if self.next_token() != authoring.Token.BINARY:
            raise self.mismatch("bytes")
        self._begin_value()
        self._take_type()
        return self._take_count()

    # Bodies. These need no frames, because they keep their place in local variables.

    def _value(self, marker: int, kinds: int) -> Any:
        if marker == markers.STRING:
            if kinds & authoring.Kind.STR:
                return self.take_text(self._take_length(self.take()))
        elif marker == markers.FLOAT64:
            if kinds & authoring.Kind.FLOAT:
                return self.take_float(8)
        elif integer_size(marker):
            value = self._take_integer(marker)
            return self.new_int(value) if kinds & authoring.Kind.INT else self.integer_as(value, kinds)
        elif marker == markers.OBJECT:
            if kinds & authoring.Kind.MAP:
                return self._object(kinds >> authoring.Kind.LEVEL)
        elif marker == markers.ARRAY:
            if kinds & authoring.Kind.VECTOR:
                return self._array(kinds)
        elif marker == markers.NULL_VALUE:
            if kinds & authoring.Kind.NONE:
                return None
        elif (marker == markers.TRUE or marker == markers.FALSE) and kinds & authoring.Kind.BOOL:
            return marker == markers.TRUE
        return self._rare_value(marker, kinds)

    def _rare_value(self, marker: int, kinds: int) -> Any:
        if marker == markers.FLOAT32 or marker == markers.FLOAT64:
            return self.float_as(self.take_float(body_size(marker)), kinds)
        if marker == markers.CHAR and kinds & authoring.Kind.STR:
            return self._take_char()
        if marker != markers.HIGH_PRECISION:
            raise self._refuse(marker, kinds)
        digits = self._take_digits()
        if kinds & authoring.Kind.NATIVE and not digits.lstrip("-").isdigit():
            return self.parse_decimal(digits)
        return self.convert_number(digits, kinds)

    def _take_char(self) -> str:
        code = self.take()
        if code > 0x7F:
            raise self.error(f"a char must be ASCII, and this is the byte 0x{code:02X}", self.position - 1)
        self.check_string_length(1)
        return chr(code)

    def _take_digits(self) -> Any:
        length = self._take_length(self.take())
        self.require(length)
        start = self.position
        # No marker can continue a number, so in valid input the number ends where its length does.
        digits = self.take_number_text()
        if digits is None or self.position != start + length:
            raise self.error("a high-precision number must be spelled as in JSON", start)
        return digits

    def _array(self, kinds: int) -> Any:
        element = self._take_type()
        if element == markers.UINT8 and kinds & authoring.Kind.NATIVE:
            return self.take_bytes(self._take_count())
        count = self._take_array_count(element)
        self.enter()
        inner = kinds >> authoring.Kind.LEVEL
        base = self.top
        items = None
        index = 0
        step = -1
        try:
            while index != count:
                marker = element or self._take_marker()
                if marker == markers.ARRAY_END and count < 0:
                    break
                step = index
                self.push(self._value(marker, inner))
                step = -1
                index += 1
                if self.top - base == authoring.Batch.SIZE:
                    items = self.gather_list(base, items)
        finally:
            if step >= 0:
                authoring.note_step(step)
        self.leave()
        return self.gather_list(base, items)

    def _object(self, inner: int) -> dict[Any, Any]:
        element = self._take_type()
        left = self._take_object_count()
        self.enter()
        base = self.top
        entries = None
        step = -1
        try:
            while left:
                marker = self._take_marker()
                if marker == markers.OBJECT_END and left < 0:
                    break
                left -= 1
                self.push(self.take_key(self._take_length(marker)))
                step = self.top - 1
                self.push(self._value(element or self._take_marker(), inner))
                step = -1
                if self.top - base == authoring.Batch.SIZE:
                    entries = self.gather_dict(base, entries)
        finally:
            if step >= 0:
                authoring.note_step(self.held(step))
        self.leave()
        return self.gather_dict(base, entries)

    # Skipping

    def _skip_body(self, marker: int) -> int:
        if marker == markers.STRING or marker == markers.HIGH_PRECISION:
            self.step_over(self._take_length(self.take()))
        elif marker == markers.ARRAY:
            self._skip_array()
        elif marker == markers.OBJECT:
            self._skip_object()
        elif body_size(marker) >= 0:
            self.step_over(body_size(marker))
        else:
            raise self._refuse(marker, authoring.Kind.ANY)
        return 0

    def _skip_array(self) -> int:
        element = self._take_type()
        if element == markers.UINT8:
            self.step_over(self._take_count())
            return 0
        size = body_size(element)
        left = self._take_count()
        if left > 0 and size != 0:
            self.possible_count(left, max(size, 1))
        self.enter()
        if size >= 0:
            self.step_over(_block_size(left, size))
        while left and size < 0:
            marker = element or self._take_marker()
            if marker == markers.ARRAY_END and left < 0:
                break
            left -= 1
            self._skip_body(marker)
        self.leave()
        return 0

    def _skip_object(self) -> int:
        element = self._take_type()
        left = self._take_count()
        if left > 0:
            self.possible_count(left, 2)
        self.enter()
        while left:
            marker = self._take_marker()
            if marker == markers.OBJECT_END and left < 0:
                break
            left -= 1
            self.step_over(self._take_length(marker))
            self._skip_body(element or self._take_marker())
        self.leave()
        return 0
