"""The writing half of the token contract."""

from __future__ import annotations

from shapeshift._core import errors, tokens
from shapeshift._core.primitives import numbers, writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.primitives.columns import ArrayBuffer
    from shapeshift._core.primitives.members import MemberTable
    from shapeshift._core.value import Extension, Number


class Encoder(writer.Writer):
    """Turns tokens into one format's bytes. It may trust that the tokens make a well-formed value.

    A format that sets `native_keys` takes any value in place of a call to `write_name`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.native_keys = False
        # `try_write_native` is worth asking.
        self.has_natives = False
        # Numbers are written as digits, so a float of single precision needs fewer.
        self.spells_numbers = False
        # How many values have been written that read back as another type. A format adds those that it knows of.
        self.conversions = 0
        # How many bytes `try_write_plain` has taken back.
        self.wasted = 0

    def inherit(self, outer: Any) -> None:
        writer.Writer.inherit(self, outer)
        self.spells_numbers = outer.spells_numbers if isinstance(outer, Encoder) else self.spells_numbers

    def begin(self) -> int:
        """Starts an empty output."""
        self.begin_nesting()
        self.wasted = 0
        return 0

    def finish(self) -> bytes:
        """The bytes of the one value that has been written."""
        return self.take_output()

    def end(self) -> int:
        """Lets go of the output and of the call, so that the encoder can wait for another value."""
        self.discard()
        if self.call is not None:
            self.end_call()
        return 0

    # Every format implements these.

    def write_null(self) -> int:
        """A null."""
        raise NotImplementedError

    def write_bool(self, value: bool) -> int:
        """A boolean."""
        raise NotImplementedError

    def write_int(self, value: int) -> int:
        """An integer of any size, in the narrowest form that holds it."""
        raise NotImplementedError

    def write_float(self, value: float) -> int:
        """A float, with all of its precision."""
        raise NotImplementedError

    def write_string(self, value: str) -> int:
        """A string."""
        raise NotImplementedError

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        """A contiguous buffer of bytes."""
        raise NotImplementedError

    def write_start_map(self, count: int) -> int:
        """Opens a map that will have exactly `count` entries, within `max_depth`."""
        raise NotImplementedError

    def write_name(self, name: str) -> int:
        """The key of the next entry."""
        raise NotImplementedError

    def write_end_map(self) -> int:
        """Closes the open map."""
        raise NotImplementedError

    def write_start_vector(self, count: int) -> int:
        """Opens a vector that will have exactly `count` elements, within `max_depth`."""
        raise NotImplementedError

    def write_end_vector(self) -> int:
        """Closes the open vector."""
        raise NotImplementedError

    # These have correct defaults, which a format overrides where it can do better.

    def write_end_ordered_map(self) -> int:
        """Closes a map whose order is part of its value. A format that might change that order raises."""
        return self.write_end_map()

    def try_write_binary_as(self, size: int, stand_in: bytes) -> bool:
        """The header of binary data and a stand-in for its bytes, in a format where those follow as they are."""
        return False

    def write_float32(self, value: float) -> int:
        """A float that single precision holds exactly."""
        return self.write_float(value)

    def write_single(self, value: float) -> int:
        """The same, where the reader will round to single precision. Text then needs fewer digits."""
        return self.write_float(numbers.shortest_single(value)) if self.spells_numbers else self.write_float32(value)

    def write_numbers(self, buffer: numbers.NumberBuffer, at: int, stop: int) -> int:
        """May write the elements of a buffer from `at`, up to `stop`. Gives the index of the next."""
        return at

    def write_digits(self, digits: str) -> int:
        """A Decimal, as `str` spells it, in a form that keeps its digits and scale."""
        return self.write_string(digits)

    def try_write_digits_as_number(self, digits: str) -> bool:
        """`write_digits`, unless that would write a string. A format overrides this if it has to for some numbers."""
        if "N" in digits or "I" in digits:
            return False
        self.write_digits(digits)
        return True

    def write_decimal_number(self, number: Any) -> int:
        """A Decimal where no declaration will turn a string back into it: as a number with its value, or not at all."""
        if self.try_write_digits_as_number(str(number)):
            return 0
        nearest = float("nan") if number.is_nan() else float(number)
        if number.is_finite() and number and abs(nearest) * 0 == 0 and number == int(number):
            return self.write_int(int(number))
        if not number.is_nan() and number != number.from_float(nearest):
            raise errors.SerializationError("this format has no number with exactly this value; declare it as Decimal")
        return self.write_float(nearest)

    def write_dynamic_number(self, number: Number) -> int:
        """A number from any format, in the form that it arrived in if this format has that form."""
        value = number.exact()
        if isinstance(value, int):
            return self.write_int(value)
        if not isinstance(value, float):
            return self.write_decimal_number(value)
        if number.width in ("float16", "float32"):
            return self.write_float32(value)
        return self.write_float(value)

    def encode_name(self, name: str) -> bytes | None:
        """The bytes of `write_name`, if they are the same wherever it is called and it keeps no state."""
        return None

    def try_write_native(self, value: Any) -> bool:
        """Writes a date, a time, a duration, a UUID or a Decimal, if the format holds it as one."""
        return False

    def try_write_extension(self, extension: Extension) -> bool:
        """Writes a value from `try_read_extension` as it arrived, if it came from this format."""
        return False

    def write_reference(self, number: int) -> int:
        """The use of a reference, in a format that preserves them."""
        raise NotImplementedError

    def begin_definition(self, number: int) -> Any:
        """Makes the next value the definition of a reference. The result is for `end_definition`."""
        raise NotImplementedError

    def end_definition(self, begun: Any) -> int:
        """Follows the value of a definition."""
        raise NotImplementedError

    def mark(self) -> Any:
        """The present place, for `rewind`. A format that keeps state outside its output overrides both."""
        return (self.output_size(), self.depth)

    def rewind(self, mark: Any) -> int:
        """Takes back all that was written since a mark. The container that it was made in must still be open."""
        self.truncate(mark[0])
        self.depth = mark[1]
        return 0

    def open_container(self) -> None:
        """Counts one more level, within `max_depth`. This is for a format that is not compiled."""
        self.enter()

    def close_container(self) -> None:
        """Counts one fewer."""
        self.leave()

    def take_settled_output(self) -> bytes:
        """Between the elements of a streamed vector: gives the bytes that no later token can change."""
        return self.take_output()

    def write_loaded_int(self) -> int:
        """`write_int`, for what is in `integer`."""
        return self.write_int(self.integer)

    def write_loaded_int_as_string(self) -> int:
        """Its digits, as a string."""
        self.spell_integer()
        return self.write_spelling()

    def write_utf8(self, source: ArrayBuffer, start: int, stop: int) -> int:
        """`write_string`, for valid UTF-8 of no more bytes than a string may have characters."""
        return self.write_string(source.text(start, stop))

    def write_spelling(self) -> int:
        """The spelling, as a string."""
        return self.write_string(self.spelling_text())

    def write_spelling_as_name(self) -> int:
        """The same, as the key of the next entry."""
        return self.write_name(self.spelling_text())

    def write_scalar_members(self, table: MemberTable, instance: Any, index: int) -> int:
        """May write the members from `index` that are plain data. Then writes the next name, and gives its index."""
        if index < table.count:
            self.put_member_name(table, index)
        return index

    def begin_members(self, table: MemberTable, instance: Any) -> int:
        """Opens a map of all the members, and does the same from the first. If that writes them all, it closes it."""
        self.write_start_map(table.count)
        index = self.write_scalar_members(table, instance, 0)
        if index == table.count:
            self.write_end_map()
        return index

    def put_member_name(self, table: MemberTable, index: int) -> int:
        """`write_name`, with the bytes that were encoded ahead if there are any."""
        if not table.is_encoded:
            return self.write_name(table.names[index])
        self.put_name(table, index)
        return 0

    def write_scalar_items(self, table: MemberTable, items: tuple[Any, ...], index: int) -> int:
        """The same for a tuple's elements. The table's last member stands for all the elements after it."""
        return index

    def begin_items(self, table: MemberTable, items: tuple[Any, ...]) -> int:
        """`begin_members`, for the same."""
        self.write_start_vector(len(items))
        index = self.write_scalar_items(table, items, 0)
        if index == len(items):
            self.write_end_vector()
        return index

    def try_write_container(self, value: Any, kinds: int) -> bool:
        """Writes a whole list or dict, if it is plain data of the `Kind` bits. False may leave part of it written."""
        return False

    def try_write_plain(self, value: Any, kinds: int) -> bool:
        """The same, leaving nothing if it gives False. It stops trying once too much has been taken back."""
        start = self.written_size()
        if self.wasted > start + 4096:
            return False
        depth = self.depth
        if self.try_write_container(value, kinds):
            return True
        self.wasted += self.written_size() - start
        self.truncate(start)
        self.depth = depth
        return False

    def try_write_scalar(self, value: Any, kinds: int) -> bool:
        """Writes a value whose exact type is one of the scalar `Kind` bits."""
        if type(value) is str and kinds & tokens.Kind.STR:
            self.check_string_length(len(value))
            self.write_string(value)
        elif type(value) is int and kinds & tokens.Kind.INT:
            self.write_int(value)
        elif type(value) is float and kinds & tokens.Kind.FLOAT:
            self.write_float(value)
        elif value is None and kinds & tokens.Kind.NONE:
            self.write_null()
        elif type(value) is bool and kinds & tokens.Kind.BOOL:
            self.write_bool(value)
        else:
            return False
        return True
