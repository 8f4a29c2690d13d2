"""CBOR's grammar, for reading."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.cbor import floats, markers
from shapeshift.cbor.typed_arrays import ELEMENTS
from shapeshift.cbor.values import Simple, Tag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# By initial byte. A negative integer is named for the size of its argument, as an unsigned one is.
WIDTHS = {markers.FLOAT16: "float16", markers.FLOAT32: "float32", markers.FLOAT64: "float64"} | dict(
    zip(b"\x18\x19\x1a\x1b\x38\x39\x3a\x3b", "uint8 uint16 uint32 uint64 int8 int16 int32 int64".split(), strict=True)  # noqa: SIM905
)


def is_malformed(head: int) -> bool:
    """Whether no value starts with this initial byte."""
    if head & markers.INFO == markers.INDEFINITE:
        return not markers.BYTES <= head < markers.TAG
    return head & markers.INFO > markers.FOLLOWS_8


class CborDecoder(authoring.FusedDecoder):
    """Reads CBOR. In an array `due` counts the elements left. In a map it is 1 after each name."""

    def __init__(self) -> None:
        super().__init__()
        # Loaded now, so that no payload causes an import.
        from shapeshift.cbor import payloads

        self.payloads = payloads
        # How many values have been made that no other format can hold.
        self.own_values = 0

    # Tokens

    def next_token(self) -> authoring.Token:
        head = self._peek_value()
        if head == markers.NOT_DUE:
            if self.state == 0 or (self.state == markers.IN_OPEN_MAP and self.peek() == markers.BREAK):
                return authoring.Token.END_MAP
            if not self._is_name_due():
                return authoring.Token.END_VECTOR
            return authoring.Token.END_DOCUMENT if self.peek() == markers.END else authoring.Token.PROPERTY_NAME
        if head == markers.END:
            return authoring.Token.END_DOCUMENT
        if head == markers.BREAK and self.due < 0:
            return authoring.Token.END_VECTOR
        if is_malformed(head):
            raise self._malformed()
        major = head & markers.MAJOR
        if major == markers.MAP:
            return authoring.Token.START_MAP
        if major == markers.ARRAY:
            return authoring.Token.START_VECTOR
        if major == markers.TEXT:
            return authoring.Token.STRING
        if major <= markers.NEGATIVE or head >= markers.FLOAT16:
            return authoring.Token.NUMBER
        if head == markers.NULL_VALUE:
            return authoring.Token.NULL
        if head == markers.FALSE or head == markers.TRUE:
            return authoring.Token.BOOLEAN
        tag = self.peek_tag()
        if markers.Tags.BIG_UNSIGNED <= tag <= markers.Tags.DECIMAL:
            return authoring.Token.NUMBER
        return authoring.Token.START_VECTOR if tag == markers.Tags.SET or tag in ELEMENTS else authoring.Token.BINARY

    def try_read_null(self) -> bool:
        if self._peek_value() != markers.NULL_VALUE:
            return False
        self.advance()
        self.due -= 1
        return True

    def try_read_start_map(self) -> bool:
        head = self._peek_value()
        if head & markers.MAJOR != markers.MAP:
            return False
        self.due -= 1
        count = self._take_count(head, 2)
        self.open_frame(0, markers.IN_OPEN_MAP if count < 0 else count)
        return True

    def try_read_end_map(self) -> bool:
        if self.due != 0 or not (self.state == 0 or (self.state == markers.IN_OPEN_MAP and self._try_take_break())):
            return False
        self.close_frame()
        return True

    def try_read_start_vector(self) -> bool:
        head = self._peek_value()
        if head & markers.MAJOR == markers.ARRAY:
            self.due -= 1
            count = self._take_count(head, 1)
            self.open_frame(count, markers.IN_ARRAY)
            return True
        if head & markers.MAJOR != markers.TAG or self.next_token() != authoring.Token.START_VECTOR:
            return False
        self.due -= 1
        self._open_tagged_vector(self._take_argument(head))
        return True

    def try_read_end_vector(self) -> bool:
        if self.due > 0 or (self.state != markers.IN_ARRAY and self.state > markers.IN_TYPED_ARRAY):
            return False
        if self.due < 0 and not self._try_take_break():
            return False
        self.close_frame()
        return True

    def count_left(self) -> int | None:
        if self.frame_count == 0 or self.due < 0 or self.state == markers.IN_OPEN_MAP:
            return None
        return self.due if self.state < 0 else self.state

    def read_name(self) -> Any:
        head = self._peek_key()
        if not self._is_name_due() or head == markers.BREAK:
            raise self.error("no name is due here", self.position)
        self._begin_entry(1)
        if head & markers.MAJOR != markers.TEXT:
            raise self.mismatch("a string for a key")
        return self._key(head)

    def try_begin_native_key(self) -> bool:
        head = self._peek_key()
        if head & markers.MAJOR == markers.TEXT or head == markers.BREAK or not self._is_name_due():
            return False
        self.require(1)
        self._begin_entry(2)
        return True

    def try_read_member(self, table: authoring.NameTable, index: int) -> bool:
        if self.state == 0 or not self.try_take_name(table, index):
            return False
        self._begin_entry(1)
        return True

    def read_binary(self) -> Any:
        head = self._peek_value()
        if head & markers.MAJOR != markers.BYTES:
            raise self.mismatch("bytes")
        self.due -= 1
        return self._string(head)

    def read_binary_view(self) -> memoryview:
        head = self._peek_value()
        if not markers.BYTES <= head < markers.BYTES + markers.INDEFINITE:
            return memoryview(self.read_binary())
        self.due -= 1
        return self.take_binary_view(self._take_argument(head))

    def read_dynamic_number(self) -> authoring.Number:
        if self.next_token() != authoring.Token.NUMBER:
            raise self.mismatch("a number")
        width = ELEMENTS[-self.state].width if self.state <= markers.IN_TYPED_ARRAY else WIDTHS.get(self.peek())
        return authoring.Number(self.read_any(), width)

    def read_digits(self) -> Any:
        if self.peek_tag() != markers.Tags.DECIMAL:
            return authoring.Decoder.read_digits(self)
        self._take_argument(self._begin_value())
        return self._decimal_digits()

    def try_read_packed_vector(self) -> tuple[str, memoryview] | None:
        element = ELEMENTS.get(self.peek_tag())
        if element is None:
            return None
        self._take_argument(self._begin_value())
        return element.dtype, self.take_view(self._take_typed_count(element.size) * element.size)

    def try_read_extension(self) -> authoring.Extension | None:
        token = self.next_token()
        if (token != authoring.Token.BINARY and token != authoring.Token.START_VECTOR) or self.peek() < markers.TAG:
            return None
        start = self.position
        before = self.mark()
        own_values = self.own_values
        try:
            plain = self.read_any()
        except authoring.LimitError:
            raise
        except authoring.SerializationError:
            # It has no plain value, but it can still be written back as it arrived.
            plain = NotImplemented
            self.rewind(before)
            self.skip()
        portable = plain is not NotImplemented and self.own_values == own_values
        return authoring.Extension("cbor", self.slice(start, self.position), plain, portable)

    def read_plain(self, kinds: int) -> Any:
        head = self._begin_value()
        if self.state <= markers.IN_TYPED_ARRAY:
            return self._typed_element(kinds)
        return self._value(head, kinds)

    def read_any_key(self) -> Any:
        return authoring.as_key(self.read_any())

    def skip(self) -> int:
        self._begin_value()
        if self.state > markers.IN_TYPED_ARRAY:
            return self._skip_value()
        self.step_over(ELEMENTS[-self.state].size)
        return 0

    def skip_key(self) -> int:
        self._begin_entry(1)
        return self._skip_value()

    def vector_maker(self) -> Any:
        return self.as_set if self.peek_tag() == markers.Tags.SET else None

    def peek_tag(self) -> int:
        """The number of the tag that is next, up to `Tags.LARGE`, or `Tags.NONE`."""
        head = self._peek_value()
        if head & markers.MAJOR != markers.TAG:
            return markers.Tags.NONE
        start = self.position
        tag = self._take_argument(head)
        self.move_to(start)
        return tag if tag >> 16 == 0 else markers.Tags.LARGE

    # Heads. Each starts on its initial byte.

    def _peek_value(self) -> int:
        """The initial byte of the value that is due. An element of a typed array has none, and passes for 0."""
        if self.due == 0:
            return markers.NOT_DUE
        if self.state <= markers.IN_TYPED_ARRAY:
            return markers.UNSIGNED
        return self._peek_past_labels() if self.peek() == markers.TAG + markers.FOLLOWS_2 else self.peek()

    def _peek_key(self) -> int:
        if self.peek() == markers.TAG + markers.FOLLOWS_2 and self._is_name_due():
            return self._peek_past_labels()
        return self.peek()

    def _peek_past_labels(self) -> int:
        """Passes the tag that only says "this is CBOR"."""
        while self.peek_ahead(3) != markers.BREAK and self.peek_ahead(3) != markers.END:
            if not self.try_take(b"\xd9\xd9\xf7", 3):
                break
        if self.peek_ahead(1) == 0xD9 and self.peek_ahead(2) == 0xF7 and self.peek() == 0xD9:
            self.require(4)
        return self.peek()

    def _begin_value(self) -> int:
        head = self._peek_value()
        if head == markers.NOT_DUE:
            raise self.mismatch("a value")
        self.due -= 1
        return head

    def _is_name_due(self) -> bool:
        return self.due == 0 and (self.state > 0 or self.state == markers.IN_OPEN_MAP)

    def _begin_entry(self, values: int) -> None:
        if self.state > 0:
            self.state -= 1
        self.due = values

    def _try_take_break(self) -> bool:
        if self.peek() != markers.BREAK:
            self.require(1)
            return False
        self.advance()
        return True

    def _take_argument(self, head: int) -> int:
        info = head & markers.INFO
        if info > markers.FOLLOWS_8:
            raise self._malformed()
        self.advance()
        if info < markers.FOLLOWS_1:
            return info
        if info == markers.FOLLOWS_1:
            return self.take_unsigned(1)
        if info == markers.FOLLOWS_2:
            return self.take_unsigned(2)
        return self.take_unsigned(4) if info == markers.FOLLOWS_4 else self.take_unsigned(8)

    def _take_count(self, head: int, least_size: int) -> int:
        if head & markers.INFO != markers.INDEFINITE:
            return self.checked_count(self._take_argument(head), least_size)
        self.advance()
        return markers.UNCOUNTED

    def _take_chunk_size(self, major: int) -> int:
        head = self.peek()
        if head & markers.MAJOR != major or head & markers.INFO == markers.INDEFINITE:
            raise self.error("a chunk of a string must be a string of the same kind, with a length", self.position)
        return self._take_argument(head)

    def _take_simple(self, head: int) -> int:
        number = self._take_argument(head)
        if head == markers.SIMPLE8 and number < 32:
            raise self.error("a simple value below 32 must be in its initial byte", self.position - 2)
        return number

    def _malformed(self) -> Exception:
        head = self.peek()
        if head == markers.END:
            return self.cut_short("", self.position)
        if head == markers.BREAK:
            return self.error("expected a value, found a break", self.position)
        return self.error(f"the byte 0x{head:02X} starts no CBOR value", self.position)

    # Whole values. These need no frames, because they keep their place in local variables.

    def _value(self, head: int, kinds: int) -> Any:
        major = head & markers.MAJOR
        if major == markers.TEXT:
            if kinds & authoring.Kind.STR and head != markers.TEXT + markers.INDEFINITE:
                return self.take_text(self._take_argument(head))
        elif major <= markers.NEGATIVE:
            return self._integer(head, kinds)
        elif major == markers.MAP:
            if kinds & authoring.Kind.MAP:
                return self._map(head, kinds)
        elif major == markers.ARRAY:
            if kinds & authoring.Kind.VECTOR:
                return self._array(head, kinds >> authoring.Kind.LEVEL)
        elif head == markers.FLOAT64:
            if kinds & authoring.Kind.FLOAT:
                self.advance()
                return self.take_float(8)
        elif head == markers.NULL_VALUE:
            if kinds & authoring.Kind.NONE:
                self.advance()
                return None
        elif (head == markers.FALSE or head == markers.TRUE) and kinds & authoring.Kind.BOOL:
            self.advance()
            return head == markers.TRUE
        return self._rare_value(head, kinds)

    def _integer(self, head: int, kinds: int) -> Any:
        argument = self._take_argument(head)
        if argument >> 63 or not kinds & authoring.Kind.INT:
            wide = argument
            return self.integer_as(wide if head < markers.NEGATIVE else -1 - wide, kinds)
        value = argument
        return self.new_int(value if head < markers.NEGATIVE else -1 - value)

    def _rare_value(self, head: int, kinds: int) -> Any:
        major = head & markers.MAJOR
        if is_malformed(head):
            raise self._malformed()
        if head == markers.FLOAT32 or head == markers.FLOAT64:
            self.advance()
            return self.float_as(self.take_float(4 if head == markers.FLOAT32 else 8), kinds)
        if head == markers.FLOAT16:
            return self.float_as(floats.from_half(self._take_argument(head)), kinds)
        if major == markers.TAG:
            return self._tagged(head, kinds)
        if major == markers.TEXT and kinds & authoring.Kind.STR:
            return self._string(head)
        if not kinds & authoring.Kind.NATIVE:
            raise self.refusal(kinds)
        if major == markers.BYTES:
            return self._string(head)
        self.own_values += 1
        return Simple(self._take_simple(head))

    def _key(self, head: int) -> Any:
        if head == markers.TEXT + markers.INDEFINITE:
            return self._string(head)
        return self.take_key(self._take_argument(head))

    def _string(self, head: int) -> Any:
        """Bytes in one piece, or text or bytes in chunks."""
        if head & markers.INFO != markers.INDEFINITE:
            return self.take_bytes(self._take_argument(head))
        self.advance()
        # One growing buffer, because a list would take far more memory than the tiny chunks that it held.
        joined = bytearray()
        characters = 0
        while not self._try_take_break():
            size = self._take_chunk_size(head & markers.MAJOR)
            if head < markers.TEXT:
                joined += self.take_bytes(size)
                self.check_binary_length(len(joined))
            else:
                text = self.take_text(size)
                characters += len(text)
                self.check_string_length(characters)
                joined += text.encode()
        return bytes(joined) if head < markers.TEXT else joined.decode()

    def _array(self, head: int, inner: int) -> list[Any]:
        count = self._take_count(head, 1)
        self.enter()
        base = self.top
        items = None
        index = 0
        step = -1
        try:
            while index != count and not (count < 0 and self._try_take_break()):
                step = index
                self.push(self._value(self.peek(), inner))
                step = -1
                index += 1
                if self.top - base == authoring.Batch.SIZE:
                    items = self.gather_list(base, items)
        finally:
            if step >= 0:
                authoring.note_step(step)
        self.leave()
        return self.gather_list(base, items)

    def _map(self, head: int, kinds: int) -> dict[Any, Any]:
        left = self._take_count(head, 2)
        self.enter()
        base = self.top
        entries = census = None
        step = -1
        try:
            while left > 0 or (left < 0 and not self._try_take_break()):
                left -= 1
                head = self.peek()
                if head & markers.MAJOR == markers.TEXT:
                    self.push(self._key(head))
                else:
                    self.push(self._other_key(head, kinds))
                    census = self.count_hash(self.held(self.top - 1), census)
                step = self.top - 1
                self.push(self._value(self.peek(), kinds >> authoring.Kind.LEVEL))
                step = -1
                if self.top - base == authoring.Batch.SIZE:
                    entries = self.gather_dict(base, entries)
        finally:
            if step >= 0:
                authoring.note_step(self.held(step))
        self.leave()
        return self.gather_dict(base, entries)

    def _other_key(self, head: int, kinds: int) -> Any:
        if head == markers.TAG + markers.FOLLOWS_2:
            head = self._peek_past_labels()
            if head & markers.MAJOR == markers.TEXT:
                return self._key(head)
        if not kinds & authoring.Kind.NATIVE:
            self.due = 1
            raise self.mismatch("a string for a key")
        key = self._value(head, authoring.Kind.ANY)
        if type(key) is int:
            return key
        return authoring.as_key(key)

    # Tags

    def _tagged(self, head: int, kinds: int) -> Any:
        start = self.position
        tag = self._take_argument(head)
        if tag == markers.Tags.SELF_DESCRIBED:
            self.check_stack()
            return self._value(self._peek_past_labels(), kinds)
        if tag == markers.Tags.BIG_UNSIGNED or tag == markers.Tags.BIG_NEGATIVE:
            return self.integer_as(self._big_integer(tag), kinds)
        if tag == markers.Tags.DECIMAL:
            digits = self._decimal_digits()
            if kinds & authoring.Kind.NATIVE:
                return self.payloads.parse_decimal(digits)
            return self.convert_number(digits, kinds)
        if kinds & authoring.Kind.VECTOR and (tag == markers.Tags.SET or tag in ELEMENTS):
            self._open_tagged_vector(tag)
            items = self._read_vector(kinds)
            return self.as_set(items) if tag == markers.Tags.SET and kinds & authoring.Kind.NATIVE else items
        if not kinds & authoring.Kind.NATIVE:
            self.move_to(start)
            raise self.refusal(kinds)
        if tag > markers.Tags.EPOCH_SECONDS and tag != markers.Tags.UUID:
            self.enter()
            content = self._value(self.peek(), authoring.Kind.ANY)
            self.leave()
            self.own_values += 1
            return Tag(tag, content)
        content = self._scalar_content()
        try:
            return self.payloads.interpret(tag, content)
        except authoring.SerializationError:
            raise
        except ValueError as error:
            raise self.error(f"invalid tag {tag}: {error}", start) from None

    def _scalar_content(self) -> Any:
        """The value at the position, or None if it is one that nests."""
        head = self.peek()
        return None if markers.ARRAY <= head < markers.SIMPLE else self._value(head, authoring.Kind.ANY)

    def _big_integer(self, tag: int) -> Any:
        start = self.position
        content = self._scalar_content()
        if type(content) is not bytes:
            raise self.error(f"invalid tag {tag}: a big integer is a byte string", start)
        size = int.from_bytes(content)
        return size if tag == markers.Tags.BIG_UNSIGNED else -1 - size

    def _decimal_digits(self) -> str:
        start = self.position
        self.require(1)
        head = self.peek()
        count = self._take_count(head, 1) if head & markers.MAJOR == markers.ARRAY else 0
        exponent = mantissa = None
        if count == 2 or count < 0:
            exponent = self._scalar_content()
        if type(exponent) is int and self.peek() & markers.MAJOR != markers.TAG:
            mantissa = self._scalar_content()
        elif type(exponent) is int:
            tag = self._take_argument(self.peek())
            if tag == markers.Tags.BIG_UNSIGNED or tag == markers.Tags.BIG_NEGATIVE:
                mantissa = self._big_integer(tag)
        if type(mantissa) is not int or (count < 0 and not self._try_take_break()):
            raise self.error("invalid tag 4: a decimal fraction is an array of two integers", start)
        digits = authoring.integer_digits(mantissa).decode()
        return f"{digits}E{exponent}" if exponent else digits

    def _open_tagged_vector(self, tag: int) -> int:
        if tag != markers.Tags.SET:
            count = self._take_typed_count(ELEMENTS[tag].size)
            self.open_frame(count, -tag)
            return 0
        self.require(1)
        if self.peek() & markers.MAJOR != markers.ARRAY:
            raise self.error("invalid tag 258: a set is an array", self.position)
        count = self._take_count(self.peek(), 1)
        self.open_frame(count, markers.IN_ARRAY)
        return 0

    def as_set(self, items: list[Any]) -> Any:
        """A set, or the list itself if its elements cannot be hashed or told apart as plain data."""
        members = set()
        census = None
        try:
            for item in items:
                member = authoring.as_key(item)
                census = self.count_hash(member, census)
                members.add(member)
        except authoring.LimitError:
            raise
        except authoring.SerializationError:
            return items
        return members if len(members) == len(items) else items

    def _take_typed_count(self, size: int) -> Any:
        start = self.position
        self.require(1)
        head = self.peek()
        if head == markers.BYTES + markers.INDEFINITE:
            raise authoring.SerializationError("a typed array cannot be read from a byte string in chunks")
        if head & markers.MAJOR == markers.BYTES:
            length = self._take_argument(head)
            if length % size == 0:
                return self.checked_count(length // size, size)
        raise self.error(f"invalid typed array: it is a byte string of {size} bytes for each element", start)

    def _typed_element(self, kinds: int) -> Any:
        element = ELEMENTS[-self.state]
        value = element.unpack(self.take_view(element.size))[0]
        return self.integer_as(value, kinds) if type(value) is int else self.float_as(value, kinds)

    # Skipping

    def _skip_value(self) -> int:
        head = self.peek()
        while head & markers.MAJOR == markers.TAG:
            self._take_argument(head)
            head = self.peek()
        major = head & markers.MAJOR
        if major == markers.ARRAY or major == markers.MAP:
            self._skip_container(head)
        elif major != markers.TEXT and major != markers.BYTES:
            self._take_simple(head)
        elif head & markers.INFO != markers.INDEFINITE:
            self.step_over(self._take_argument(head))
        else:
            self.advance()
            while not self._try_take_break():
                self.step_over(self._take_chunk_size(major))
        return 0

    def _skip_container(self, head: int) -> int:
        if head & markers.INFO == markers.INDEFINITE:
            self.advance()
            left = markers.UNCOUNTED
        elif head >= markers.MAP:
            left = self.possible_count(self._take_argument(head), 2)
        else:
            left = self.possible_count(self._take_argument(head), 1)
        self.enter()
        while left > 0 or (left < 0 and not self._try_take_break()):
            left -= 1
            self._skip_value()
            if head >= markers.MAP:
                self._skip_value()
        self.leave()
        return 0
