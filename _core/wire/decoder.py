"""The reading half of the token contract."""

from __future__ import annotations

import sys

from shapeshift._core import errors, messages, tokens
from shapeshift._core.primitives import reader
from shapeshift._core.wire import hashing, inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.primitives import columns, members
    from shapeshift._core.value import Extension, Number


_INFINITY = float("inf")
_UNLIMITED = sys.maxsize
_STRUCTURE = {
    tokens.Token.END_MAP: "the end of a map",
    tokens.Token.END_VECTOR: "the end of a vector",
    tokens.Token.PROPERTY_NAME: "a name",
}
# An exponent adds at most this many zeros to an integer, so that a few bytes cannot stand for a huge one.
_MOST_ADDED_ZEROS = 308


def _whole_number(digits: str) -> int | None:
    """The integer that a number with a fraction or an exponent is exactly, if it is one."""
    coefficient, _, exponent = digits.lower().partition("e")
    whole, _, fraction = coefficient.partition(".")
    significant = (whole + fraction).lstrip("+-").lstrip("0")
    if not significant:
        return 0
    kept = significant.rstrip("0")
    power = exponent.lstrip("+-").lstrip("0")
    if not kept.isdigit() or len(power) > 18:
        return None
    shift = int(power or "0") * (-1 if exponent.startswith("-") else 1) - len(fraction)
    zeros = shift + len(significant) - len(kept)
    if zeros < 0 or shift > _MOST_ADDED_ZEROS:
        return None
    try:
        return int(("-" if digits.startswith("-") else "") + kept + "0" * zeros)
    except ValueError:
        raise messages.too_many_digits() from None


def _wrong_number(kinds: int, is_whole: bool) -> errors.SerializationError:
    found = "a number that is not exactly an integer" if kinds & tokens.Kind.INT and not is_whole else "a number"
    return errors.SerializationError(f"expected {messages.name_kinds(kinds)}, found {found}", code="type")


class Decoder(reader.Reader):
    """Turns one format's bytes into tokens. Each read consumes exactly one token.

    A `try_` method consumes its token and gives True, or gives False and consumes nothing. A read that meets
    another token raises `self.mismatch(...)`. After any failure, only `rewind` makes the decoder usable again.
    """

    def __init__(self) -> None:
        super().__init__()
        # The input is a stream of documents, which may have none.
        self.reads_several = False
        # `try_read_native` is worth asking.
        self.has_natives = False
        # How many bytes look-ahead has passed over. Once that is too many: by `place`, the mark after each container.
        self.looked_over = 0
        self.ends: dict[Any, Any] | None = None
        # Where the input starts in its stream.
        self.origin = 0
        # While `strict` is set, `allows_lenient` says no, and counts how often.
        self.strict = False
        self.lenient_refusals = 0
        # The index of the member that is likely to be next, as `fill_scalars` leaves it.
        self.expected = 0

    def begin(self, source: Any) -> int:
        """Starts on a buffer. A text format overrides this to take str and other encodings too."""
        if isinstance(source, str):
            mistake = (
                inputs.likely_mistake(source) or 'this is a binary format, so open its file with "rb", not as text'
            )
            raise TypeError(f"expected bytes or another buffer, not str: {mistake}")
        self.attach(source)
        return 0

    def end(self) -> int:
        """Lets go of the input and of the call, so that the decoder can wait for another."""
        self.detach()
        self.ends = None
        self.looked_over = self.origin = 0
        self.strict = self.reads_several = False
        if self.call is not None:
            self.end_call()
        return 0

    # Every format implements these.

    def next_token(self) -> tokens.Token:
        """What comes next, without consuming it. END_DOCUMENT once the input is spent."""
        raise NotImplementedError

    def try_read_null(self) -> bool:
        """Consumes a null."""
        raise NotImplementedError

    def try_read_start_map(self) -> bool:
        """Opens a map, within `max_depth`."""
        raise NotImplementedError

    def try_read_end_map(self) -> bool:
        """Closes the open map if it has no more entries."""
        raise NotImplementedError

    def try_read_start_vector(self) -> bool:
        """Opens a vector, within `max_depth`."""
        raise NotImplementedError

    def try_read_end_vector(self) -> bool:
        """Closes the open vector if it has no more elements."""
        raise NotImplementedError

    def read_name(self) -> str:
        """The key of the next entry, which must be a string."""
        raise NotImplementedError

    def read_bool(self) -> bool:
        """A boolean."""
        raise NotImplementedError

    def read_int(self) -> int:
        """An integer of any width."""
        raise NotImplementedError

    def read_float(self) -> float:
        """The float nearest to any number."""
        raise NotImplementedError

    def read_string(self) -> str:
        """A string."""
        raise NotImplementedError

    def read_binary(self) -> bytes:
        """Binary data, in the format's own form or in the text that stands for it."""
        raise NotImplementedError

    def read_dynamic_number(self) -> Number:
        """Any number, with the width or the digits that it arrived in."""
        raise NotImplementedError

    # These have correct defaults, which a format overrides where it can do better.

    def count_left(self) -> int | None:
        """Exactly how many entries or elements of the open container are unread, or None."""
        return None

    def try_begin_native_key(self) -> bool:
        """If the next key is not a string, makes it readable as a value."""
        return False

    def may_read_as(self, token: tokens.Token) -> bool:
        """Whether the next value, which `next_token` calls something else, can also be this.

        It is for text that does not always show a value's kind, and is asked only before a read would fail.
        """
        return False

    def read_binary_view(self) -> memoryview:
        """Binary data without a copy where that is possible. The view must not outlive the call."""
        return memoryview(self.read_binary())

    def read_digits(self) -> Any:
        """The text of a Decimal: a number's digits and scale, or a string as it is."""
        token = self.next_token()
        if token == tokens.Token.STRING:
            return self.read_string()
        if token != tokens.Token.NUMBER:
            raise self.mismatch("Decimal")
        number = self.read_dynamic_number()
        try:
            return number.digits or str(number.value)
        except ValueError:
            raise messages.too_many_digits() from None

    def pass_key(self) -> Any:
        """Passes the key that is due, and gives it if it is a name. A native key is skipped, and gives None."""
        if not self.try_begin_native_key():
            return self.read_name()
        self.skip()
        return None

    def skip_key(self) -> int:
        """Passes the key that is due, checking no more of it than `skip` does of the keys within a map."""
        self.pass_key()
        return 0

    def skip(self) -> int:
        """Consumes one whole value, checking its structure and its depth. No limit on length applies."""
        self.check_stack()
        limits = self.lift_length_limits()
        try:
            if self.try_read_start_map():
                while not self.try_read_end_map():
                    self.skip_key()
                    self.skip()
            elif self.try_read_start_vector():
                while not self.try_read_end_vector():
                    self.skip()
            elif self.next_token() == tokens.Token.NUMBER:
                self.read_dynamic_number()
            else:
                self._read_scalar(tokens.Kind.ANY)
        finally:
            self.restore_length_limits(limits)
        return 0

    def read_any(self) -> Any:
        """One whole value as plain Python data."""
        return self.read_plain(tokens.Kind.ANY)

    def mark(self) -> Any:
        """The present place, for `rewind`. A format that keeps state outside its frames overrides both."""
        return (self.position, self.frame_count, self.due, self.state, self.depth, self.top)

    def rewind(self, mark: Any) -> int:
        """Goes to a marked place. The container that the mark was made in must still be open."""
        self.restore(mark[0], mark[1], mark[2], mark[3])
        self.depth = mark[4]
        self.drop(max(mark[5], 0))
        return 0

    def advance_to(self, mark: Any) -> int:
        """Goes to the end of the next value, by a mark that was made there on an earlier pass."""
        self.restore(mark[0], self.frame_count, mark[2], mark[3])
        return 0

    def visit(self, mark: Any) -> int:
        """Goes to a marked value in any container, to read that one value and then `rewind`."""
        return self._stand_at(mark[0], mark[2], mark[3])

    def place(self) -> Any:
        """A key for the value that is next. Its position is not enough, since a value's marker may take no bytes."""
        return (self.position, self.due, self.state)

    def position_of(self, mark: Any) -> int:
        """Where in the input a mark was made."""
        return int(mark[0])

    def locate(self, error: errors.ShapeShiftError) -> None:
        """Gives an error that a codec raised the line of its value, if this decoder keeps one. Call before `rewind`."""

    def try_read_native(self, cls: type) -> Any:
        """Consumes a value of this class, such as a date or a Decimal, if the format holds it as one."""

    def may_pass_unknown(self) -> bool:
        """Whether the next value is there for another purpose, so that an unknown name before it is no mistake."""
        return False

    def try_read_packed_vector(self) -> tuple[str, memoryview] | None:
        """Consumes a vector that is stored as one block of numbers. Gives their numpy dtype and the block."""
        return None

    def try_read_extension(self) -> Extension | None:
        """Consumes a value that only this format has, with the bytes that would write it again."""
        return None

    def vector_maker(self) -> Callable[[list[Any]], Any] | None:
        """If the vector that is next is plain data of another kind, such as a set: what makes that of its list."""
        return None

    def try_read_reference(self) -> int:
        """Consumes the use of a reference and gives its id, or gives 0."""
        return 0

    def try_begin_definition(self) -> int:
        """If the next value is the definition of a reference, moves to the value itself and gives its id."""
        return 0

    def end_definition(self) -> int:
        """Consumes whatever follows the value of a definition."""
        return 0

    def try_read_member(self, table: members.NameTable, index: int) -> bool:
        """Consumes the next name if one comparison shows it to be this member's. False is always allowed."""
        return False

    def next_member(self, table: members.NameTable, expected: int) -> int:
        """In a map, consumes a name and gives its index, or gives a `Found`. `Found.END` has closed the map."""
        # Members nearly always arrive in declared order, and then a name costs one comparison.
        if expected < table.count and self.try_read_member(table, expected):
            return expected
        return tokens.Found.END if self.try_read_end_map() else tokens.Found.OTHER

    def fill_scalars(self, table: members.MemberTable, base: int, expected: int) -> int:
        """`next_member`, which may first read on through members that are scalars, into their empty places."""
        self.expected = expected
        return self.next_member(table, expected)

    def push_scalars(self, table: members.MemberTable, index: int, stop: int) -> int:
        """In a vector, may push the elements from `index` that are declared as scalars. Gives the next index.

        The table's last member stands for all the elements after it.
        """
        return index

    def try_read_span(self) -> bool:
        """Consumes a string of plain ASCII as the span, making no str. False is always allowed."""
        return False

    def try_load_int(self) -> bool:
        """Consumes an integer into `loaded_int`, making no int. False is always allowed."""
        return False

    def try_copy(self, cell: int, target: columns.ColumnBuffer) -> bool:
        """Consumes a value that reads as a `Cell`, and adds it to a column's buffer. False is always allowed."""
        if cell != tokens.Cell.UTF8 or not self.try_read_span():
            return False
        target.put_span(self)
        target.count_copied()
        return True

    def copy_elements(self, cell: int, target: columns.ColumnBuffer) -> bool:
        """`try_read_end_vector`, which may first copy some elements."""
        return self.try_read_end_vector()

    def copy_members(self, table: members.NameTable, cells: columns.CellTable, expected: int) -> int:
        """`next_member`, which may first copy the members that come in order, and leaves the next in `expected`."""
        self.expected = expected
        return self.next_member(table, expected)

    def try_open_at_tag(self, name: members.NameTable, tags: members.NameTable) -> int:
        """If a map is next and starts with this name and one of the tags, reads that far and gives the tag's index.

        Otherwise it moves nothing, and gives a `Found`. `Found.OTHER` is always allowed.
        """
        return tokens.Found.OTHER

    def look_for_tag(self, name: members.NameTable, tags: members.NameTable) -> int:
        """The same for a tag anywhere in the map, with nothing moved. `Found.END` says that it has no metadata."""
        return tokens.Found.OTHER

    def read_plain(self, kinds: int) -> Any:
        """One whole value of the given `Kind` bits."""
        self.check_stack()
        if kinds & tokens.Kind.NONE and self.try_read_null():
            return None
        # Where the type leaves no choice it picks the read, because some formats cannot tell from the text.
        only = kinds & ~tokens.Kind.NONE & 0xFF
        token = self.next_token()
        as_vector = only == tokens.Kind.VECTOR or token == tokens.Token.START_VECTOR
        as_map = only == tokens.Kind.MAP or token == tokens.Token.START_MAP
        if kinds & tokens.Kind.VECTOR and as_vector and self.try_read_start_vector():
            return self._read_vector(kinds)
        if kinds & tokens.Kind.MAP and as_map and self.try_read_start_map():
            return self._read_map(kinds)
        return self._read_scalar(kinds)

    # The rest follows from the above.

    def read_null(self) -> int:
        """A null."""
        if not self.try_read_null():
            raise self.mismatch("None")
        return 0

    def read_start_map(self) -> int | None:
        """Opens a map. Gives its count of entries if the format has one."""
        if not self.try_read_start_map():
            raise self.mismatch("a map")
        return self.count_left()

    def read_end_map(self) -> int:
        """Closes a map, all of which must have been read."""
        if not self.try_read_end_map():
            raise self.error("expected the end of a map", self.position)
        return 0

    def read_start_vector(self) -> int | None:
        """Opens a vector. Gives its count of elements if the format has one."""
        if not self.try_read_start_vector():
            raise self.mismatch("a vector")
        return self.count_left()

    def read_end_vector(self) -> int:
        """Closes a vector, all of which must have been read."""
        if not self.try_read_end_vector():
            raise self.error("expected the end of a vector", self.position)
        return 0

    def visit_position(self, position: int) -> int:
        """`visit`, for a value that is whole in itself at this position, as a definition is."""
        return self._stand_at(position, 1, 0)

    def pass_value(self, end: int) -> int:
        """Passes the value that is due, unread, up to where a scanner found it to end."""
        self.move_to(end)
        self.due -= 1
        return 0

    def _stand_at(self, position: int, due: int, state: int) -> int:
        # The frame is no level of the document.
        self.leave()
        self.open_frame(due, state)
        self.move_to(position)
        return 0

    def read_unlimited_string(self) -> str:
        """A string that stands for something with a limit of its own, such as binary data."""
        limit = self.max_string_length
        self.max_string_length = _UNLIMITED
        try:
            return self.read_string()
        finally:
            self.max_string_length = limit

    def lift_length_limits(self) -> tuple[int, int, int]:
        """Starts on input that is passed and not kept. Gives the limits, for `restore_length_limits`."""
        limits = (self.max_collection_length, self.max_string_length, self.max_binary_length)
        self.max_collection_length = self.max_string_length = self.max_binary_length = _UNLIMITED
        return limits

    def restore_length_limits(self, limits: tuple[int, int, int]) -> int:
        """Goes back to input that is kept."""
        self.max_collection_length, self.max_string_length, self.max_binary_length = limits
        return 0

    def read_end_document(self) -> int:
        """Raises unless the input is spent."""
        if self.position == self.size and self.frame_count == 0 and self.size:
            return 0
        try:
            if self.next_token() == tokens.Token.END_DOCUMENT:
                return 0
        except errors.DecoderError as error:
            raise self.error(f"unexpected data after the value: {error.reason}", error.offset) from None
        raise self.error("unexpected data after the value", self.position)

    def mismatch(self, expected: str) -> Exception:
        """The error for a read that met another token. It may consume that token, to say what it was."""
        token = self.next_token()
        if token == tokens.Token.END_DOCUMENT:
            return self.cut_short("", self.position)
        if token in _STRUCTURE:
            return self.error(f"expected {expected}, found {_STRUCTURE[token]}", self.position)
        if token == tokens.Token.START_MAP:
            found = "a map"
        elif token == tokens.Token.START_VECTOR:
            found = "a vector"
        else:
            found = messages.describe_token(self.read_any())
        return errors.SerializationError(f"expected {expected}, found {found}", code="type")

    def skip_definitions(self, note: Callable[[Decoder, int, int], object]) -> int:
        """`skip`, giving `note` this decoder, and the id and the position of each definition that it passes."""
        self.check_stack()
        self.next_token()
        start = self.position
        number = self.try_begin_definition()
        if number:
            note(self, number, start)
        if self.try_read_start_map():
            while not self.try_read_end_map():
                self.skip_definitions(note) if self.try_begin_native_key() else self.read_name()
                self.skip_definitions(note)
        elif self.try_read_start_vector():
            while not self.try_read_end_vector():
                self.skip_definitions(note)
        else:
            self.skip()
        return self.end_definition() if number else 0

    def allows_lenient(self) -> bool:
        """Whether a spelling that we never write for the declared type, such as 3.0 for an int, may be read here.

        Ask on meeting one, and on False refuse it as a value that does not fit. Another case of a union may
        write that spelling, and must get it first.
        """
        self.lenient_refusals += self.strict
        return not self.strict

    def convert_number(self, digits: str, kinds: int) -> int | float:
        """A well-formed decimal number of any length, as one of the kinds."""
        if kinds & tokens.Kind.INT and digits.lstrip("-").isdigit():
            try:
                return int(digits)
            except ValueError:
                raise messages.too_many_digits() from None
        if not kinds & tokens.Kind.FLOAT:
            whole = _whole_number(digits) if kinds & tokens.Kind.INT else None
            if whole is None or not self.allows_lenient():
                raise _wrong_number(kinds, whole is not None)
            return whole
        value = float(digits)
        if abs(value) == _INFINITY:
            raise messages.float_overflow()
        return value

    def float_as(self, number: Any, kinds: int) -> Any:
        """A binary float that was read, as one of the kinds. From 2**53 on, it may have been rounded."""
        if kinds & tokens.Kind.FLOAT:
            return number
        value = number
        is_whole = -9007199254740992.0 < value < 9007199254740992.0 and number.is_integer()
        if not (kinds & tokens.Kind.INT and is_whole and self.allows_lenient()):
            raise _wrong_number(kinds, is_whole)
        return int(number)

    def integer_as(self, number: Any, kinds: int) -> Any:
        """An integer that was read, as one of the kinds."""
        if kinds & tokens.Kind.INT:
            return number
        if not kinds & tokens.Kind.FLOAT:
            raise _wrong_number(kinds, True)
        try:
            return float(number)
        except OverflowError:
            raise messages.float_overflow() from None

    def read_any_key(self) -> Any:
        """A value that is to be a dict's key."""
        key = self.read_any()
        return hashing.as_key(key) if type(key) is list or type(key) is dict else key

    def count_hash(self, key: Any, census: dict[int, int] | None) -> dict[int, int] | None:
        """Refuses keys that were made to collide. Keep the result, and pass it with the container's next key."""
        if self.has_own_hash(key):
            return census
        return hashing.count_hash(key, census, self.max_hash_collisions)

    # The primitives, for a format that is not compiled and so cannot see the inline ones.

    def peek_byte(self) -> int:
        """The next byte, or -1 at the end."""
        return self.peek()

    def take_byte(self) -> int:
        """One byte."""
        return self.take()

    def take_raw(self, count: int) -> bytes:
        """Exactly `count` bytes. Like every read here, it first checks that they are there."""
        return bytes(self.take_view(self._length(count)))

    def take_binary_view(self, size: int) -> memoryview:
        """A binary value's bytes with no copy, within `max_binary_length`."""
        view: memoryview = self.take_view(size)
        self.check_binary_length(len(view))
        return view

    def take_string(self, count: int) -> str:
        """A string of `count` bytes of UTF-8, within `max_string_length`."""
        return self.take_text(self._length(count))

    def take_binary(self, count: int) -> bytes:
        """Binary data, within `max_binary_length`."""
        return self.take_bytes(self._length(count))

    def pass_bytes(self, count: int) -> None:
        """Moves past bytes unread."""
        self.step_over(self._length(count))

    def check_declared_count(self, count: int) -> None:
        """Checks a container's count against the bytes left, at one for each entry, and `max_collection_length`."""
        self.checked_count(self._length(count), 1)

    def open_container(self, due: int = 0, state: int = 0) -> None:
        """Enters a container, within `max_depth`. The present `due` and `state` come back when it is closed."""
        self.open_frame(due, state)

    def close_container(self) -> None:
        """Leaves a container."""
        self.close_frame()

    def _length(self, count: int) -> int:
        if not 0 <= count < 2**64:
            raise self.error("a length is negative or beyond 64 bits", self.position)
        return count

    def _read_scalar(self, kinds: int) -> Any:
        only = kinds & ~tokens.Kind.NONE & 0xFF
        token = self.next_token()
        if kinds & tokens.Kind.NONE and self.try_read_null():
            return None
        if only == tokens.Kind.STR or (kinds & tokens.Kind.STR and token == tokens.Token.STRING):
            text = self.read_string()
            self.check_string_length(len(text))
            return text
        if only == tokens.Kind.BOOL or (kinds & tokens.Kind.BOOL and token == tokens.Token.BOOLEAN):
            return self.read_bool()
        if (
            only == tokens.Kind.INT
            or only == tokens.Kind.FLOAT
            or (kinds & tokens.Kind.NUMERIC and token == tokens.Token.NUMBER)
            or (kinds & tokens.Kind.NUMERIC and not kinds & tokens.Kind.STR and self.may_read_as(tokens.Token.NUMBER))
        ):
            if not kinds & tokens.Kind.FLOAT:
                return self.read_int()
            if not kinds & tokens.Kind.INT:
                return self.read_float()
            number = self.read_dynamic_number()
            return self.convert_number(number.digits, kinds) if number.digits else number.value
        if kinds & tokens.Kind.NATIVE and token == tokens.Token.BINARY:
            data = self.read_binary()
            self.check_binary_length(len(data))
            return data
        if kinds & tokens.Kind.BOOL and not kinds & tokens.Kind.STR and self.may_read_as(tokens.Token.BOOLEAN):
            return self.read_bool()
        if kinds & tokens.Kind.STR and self.may_read_as(tokens.Token.STRING):
            return self._read_scalar(tokens.Kind.STR)
        raise self.mismatch("a value" if kinds == tokens.Kind.ANY else messages.name_kinds(kinds))

    def _read_vector(self, kinds: int) -> list[Any]:
        base = self.top
        items: list[Any] | None = None
        index: int = 0
        step: int = -1
        try:
            while not self.try_read_end_vector():
                step = index
                self.push(self.read_plain(kinds >> tokens.Kind.LEVEL))
                step = -1
                index += 1
                if self.top - base == tokens.Batch.SIZE:
                    items = self.gather_list(base, items)
        finally:
            if step >= 0:
                errors.note_step(step)
        return self.gather_list(base, items)

    def _read_map(self, kinds: int) -> dict[Any, Any]:
        base = self.top
        entries = census = None
        step = -1
        try:
            while not self.try_read_end_map():
                if kinds & tokens.Kind.NATIVE and self.try_begin_native_key():
                    self.push(self.read_any_key())
                    census = self.count_hash(self.held(self.top - 1), census)
                else:
                    self.push(self.read_name())
                    self.check_string_length(len(self.held(self.top - 1)))
                step = self.top - 1
                self.push(self.read_plain(kinds >> tokens.Kind.LEVEL))
                step = -1
                if self.top - base == tokens.Batch.SIZE:
                    entries = self.gather_dict(base, entries)
        finally:
            if step >= 0:
                errors.note_step(self.held(step))
        return self.gather_dict(base, entries)


class FusedDecoder(Decoder):
    """The base of a compiled format, whose own `read_plain` is its one grammar for scalars."""

    def read_bool(self) -> Any:
        return self.read_plain(tokens.Kind.BOOL)

    def read_int(self) -> Any:
        return self.read_plain(tokens.Kind.INT)

    def read_float(self) -> Any:
        return self.read_plain(tokens.Kind.FLOAT)

    def read_string(self) -> Any:
        return self.read_plain(tokens.Kind.STR)

    def try_open_at_tag(self, name: members.NameTable, tags: members.NameTable) -> int:
        return self._find_tag(name, tags, False)

    def look_for_tag(self, name: members.NameTable, tags: members.NameTable) -> int:
        # Nested maps could each pass over the same bytes. Past this, the general look-ahead remembers their ends.
        return self._find_tag(name, tags, True) if self.looked_over <= 4 * self.size else tokens.Found.OTHER

    def _find_tag(self, name: members.NameTable, tags: members.NameTable, peeks: bool) -> int:
        position, frame_count, due, state = self.position, self.frame_count, self.due, self.state
        if not self.try_read_start_map():
            return tokens.Found.OTHER
        index = self.next_member(name, 0)
        while peeks and index == tokens.Found.UNKNOWN and not self.span_starts_with(tokens.Reserved.MARK):
            self.skip()
            self.pass_others(name)
            index = self.next_member(name, 0)
        if index == 0:
            index = self.find_span(tags) if self.try_read_span() else tokens.Found.OTHER
        if peeks or index < 0:
            self.looked_over += self.position - position
            self.depth -= self.frame_count - frame_count
            self.restore(position, frame_count, due, state)
        return index

    def pass_others(self, name: members.NameTable) -> int:
        """After a member, may pass more whose names are plainly neither this one nor reserved."""
        return 0

    def refusal(self, kinds: int) -> Exception:
        """The error for the value at the position, which is none of the kinds and has been counted as begun."""
        self.due = 1
        return self.mismatch(messages.name_kinds(kinds))
