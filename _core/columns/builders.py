"""The buffers of one batch, as Arrow lays them out. A column takes values, and can be cut back to an earlier length."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, messages, user_code
from shapeshift._core.codecs.values.scalars import exact_float, nearest_single, written_scalar
from shapeshift._core.primitives import columns, dates


class Column:
    """This one holds only nulls. `data` has `width` bytes for each value, and `nulls` the index of each null."""

    def __init__(self, width: int = 0) -> None:
        self.width = width
        self.data, self.nulls = dates.TimeBuffer(), columns.ColumnBuffer()

    def append(self, value: Any) -> int:
        """Adds a value that is not None. After an error, the column must be cut back."""
        raise messages.wrong_type("None", value)

    def append_null(self) -> int:
        """Adds a null."""
        self.nulls.put_integer(self.data.length, 8)
        return self.append_blank()

    def append_blank(self) -> int:
        """Adds what lies under a null."""
        self.data.put_zeros(self.width)
        self.data.length += 1
        return 0

    def truncate(self, length: int) -> int:
        """Keeps so many values, and no part of a later one."""
        count: int = self.nulls.written_size() // 8
        while count and self.nulls.integer_at(count - 1, 8) >= length:
            count -= 1
        self.nulls.truncate(count * 8)
        self.data.length = length
        return self.truncate_contents(length)

    def truncate_contents(self, length: int) -> int:
        """The part of that which differs by column."""
        self.data.truncate(length * self.width)
        return 0

    def take(self) -> tuple[int, int, list[Any]]:
        """Empties this column, but not its children. Gives its length, its count of nulls and its buffers."""
        length, nulls = self.data.length, self.nulls.written_size() // 8
        self.data.length = 0
        validity: list[Any] = [self.nulls.take_as_validity(length) if nulls else None]
        return length, nulls, validity + self.take_data()

    def take_data(self) -> list[bytes]:
        """The buffers after the validity."""
        return [self.data.take_output()] if self.width else []


class Inlet:
    """The way of one type's values into a column. `prepare` gives what that holds, and `absent` is null there too."""

    def __init__(self, column: Column, prepare: Callable[[Any], Any] | None = None, absent: Any = None) -> None:
        self.column, self.prepare, self.absent = column, prepare, absent

    def add(self, value: Any) -> int:
        """Adds one."""
        if value is None or value is self.absent:
            return self.column.append_null()
        held = value if self.prepare is None else self.prepare(value)
        return self.column.append_null() if held is None else self.column.append(held)


class BoolColumn(Column):
    """It has a byte for each, until it is taken."""

    def append(self, value: Any) -> int:
        flag = value if type(value) is bool else written_scalar(value)
        if type(flag) is not bool:
            raise messages.wrong_type("bool", value)
        self.data.put_integer(flag is True, 1)
        self.data.length += 1
        return 0

    def take_data(self) -> list[bytes]:
        return [self.data.take_as_bits()]


class IntegerColumn(Column):
    """Integers, or what is counted in them. `label` is for one that does not fit."""

    def __init__(self, width: Any, is_signed: bool, label: str) -> None:
        super().__init__(width)
        self.label = label
        self.minimum = -(256**width) // 2 if is_signed else 0
        self.maximum = self.minimum + 256**width - 1

    def append(self, value: Any) -> int:
        number = value if type(value) is int else written_scalar(value)
        if type(number) is not int:
            raise messages.wrong_type("int", value)
        if not self.minimum <= number <= self.maximum:
            raise errors.SerializationError(f"the value does not fit a column of {self.label}", code="constraint")
        if not self.data.load_integer(number):
            self.data.load_integer(number - self.maximum - 1)
        self.data.put_integer(self.data.integer, self.width)
        self.data.length += 1
        return 0


class FloatColumn(Column):
    """Of single or double precision."""

    def append(self, value: Any) -> int:
        number = value if type(value) is float else written_scalar(value)
        number = exact_float(number) if type(number) is int else number
        if type(number) is not float:
            raise messages.wrong_type("float", value)
        self.data.put_real(number if self.width == 8 else nearest_single(number), self.width)
        self.data.length += 1
        return 0


class FixedColumn(Column):
    """It is given the bytes of each value."""

    def append(self, value: Any) -> int:
        if len(value) != self.width:
            raise ValueError("a value has another width than its column")
        self.data.put_bytes(value)
        self.data.length += 1
        return 0


class ChoiceColumn(Column):
    """The index of each value among `choices`. An enum with its own `_missing_` can add to them."""

    def __init__(self, choices: Sequence[Any]) -> None:
        super().__init__(4)
        self.choices = list(choices)
        self.indexes = {choice: index for index, choice in enumerate(choices)}
        # For each choice that has been added, the length that this batch had before it.
        self.added_at: list[int] = []

    def append(self, value: Any) -> int:
        if type(value) is not type(self.choices[0]):
            raise messages.wrong_type(type(self.choices[0]).__name__, value)
        index = self.indexes.get(value)
        if index is None:
            index = self.indexes[value] = len(self.choices)
            self.choices.append(value)
            self.added_at.append(self.data.length)
        return self.append_index(index)

    def append_index(self, index: int) -> int:
        """Adds one of the choices."""
        self.data.put_integer(index, 4)
        self.data.length += 1
        return 0

    def truncate_contents(self, length: int) -> int:
        while self.added_at and self.added_at[-1] >= length:
            del self.indexes[self.choices.pop()], self.added_at[-1]
        return Column.truncate_contents(self, length)

    def take_data(self) -> list[bytes]:
        self.added_at = []
        return Column.take_data(self)


class Gauge:
    """Offsets have 31 bits, so a batch ends once any column of it has `enough` bytes or elements."""

    def __init__(self, enough: int) -> None:
        self.enough = enough
        self.is_full = False

    def note_large(self, end: int) -> None:
        """For a column that has."""
        self.is_full = True
        if end >> 31:
            raise errors.LimitError("one document has nearly 2 GB for this column")


class RaggedColumn(Column):
    """The base of those whose values differ in size."""

    def __init__(self, gauge: Gauge) -> None:
        super().__init__()
        self.ends = columns.ColumnBuffer()
        self.ends.put_integer(0, 4)
        self.data.ends, self.data.enough, self.data.on_large = self.ends, gauge.enough, gauge.note_large

    def append_blank(self) -> int:
        return self.data.end_at(self.ends.integer_at(self.data.length, 4))

    def truncate_contents(self, length: int) -> int:
        self.ends.truncate(4 * length + 4)
        return 0

    def take_data(self) -> list[bytes]:
        ends = self.ends.take_output()
        self.ends.put_integer(0, 4)
        return [ends]


class TextColumn(RaggedColumn):
    """Strings, or binary data."""

    def __init__(self, gauge: Gauge, is_binary: bool) -> None:
        super().__init__(gauge)
        self.is_binary = is_binary

    def append(self, value: Any) -> int:
        if not self.is_binary and isinstance(value, str):
            self.data.put_utf8(value if type(value) is str else str.__str__(value))
        elif self.is_binary and isinstance(value, (bytes, bytearray)):
            self.data.put_bytes(value)
        else:
            raise messages.wrong_type("bytes" if self.is_binary else "str", value)
        return self.data.end_at(self.data.written_size())

    def truncate_contents(self, length: int) -> int:
        self.data.truncate(self.ends.integer_at(length, 4))
        return RaggedColumn.truncate_contents(self, length)

    def take_data(self) -> list[bytes]:
        return RaggedColumn.take_data(self) + [self.data.take_output()]  # noqa: RUF005


class ListColumn(RaggedColumn):
    """Lists. A map is a list of pairs, and an error in one has its key for a step."""

    def __init__(self, gauge: Gauge, element: Inlet, is_map: bool) -> None:
        super().__init__(gauge)
        self.element, self.is_map = element, is_map

    def append(self, value: Any) -> int:
        index: int = 0
        item = None
        busy = False
        try:
            for item in value.items() if self.is_map else value:
                busy = True
                self.element.add(item)
                busy, index = False, index + 1
        finally:
            if busy:
                errors.note_step(item[0] if self.is_map else index)  # type: ignore[index]
        return self.data.end_at(self.element.column.data.length)

    def truncate_contents(self, length: int) -> int:
        self.element.column.truncate(self.ends.integer_at(length, 4))
        return RaggedColumn.truncate_contents(self, length)


class Field:
    """One part of a struct's value: an attribute, or what a function gives. `step` is its place in a document."""

    def __init__(self, source: Any, inlet: Inlet, step: Any) -> None:
        self.source, self.inlet, self.step = source, inlet, step


class StructColumn(Column):
    """Each value gives its `fields`, or if it is one of several cases, those that `choose` gives for it."""

    def __init__(
        self, children: Sequence[Column], fields: Sequence[Field], choose: Callable[[Any], Any] | None = None
    ) -> None:
        super().__init__()
        self.children, self.fields, self.choose = tuple(children), tuple(fields), choose

    def append(self, value: Any) -> int:
        fields: tuple[Any, ...] = self.fields if self.choose is None else self.choose(value)
        field: Field
        step = None
        try:
            for field in fields:
                step = field.step
                is_attribute = type(field.source) is str
                field.inlet.add(user_code.get(value, field.source) if is_attribute else field.source(value))
            step = None
        finally:
            if step is not None:
                errors.note_step(step)
        return self.end_value() if self.choose is None else self.append_blank()

    def end_value(self) -> int:
        """Counts a value of which each child has its part."""
        self.data.length += 1
        return 0

    def append_blank(self) -> int:
        """Also counts a value of which only some have."""
        child: Column
        for child in self.children:
            if child.data.length == self.data.length:
                child.append_null()
        return self.end_value()

    def truncate_contents(self, length: int) -> int:
        child: Column
        for child in self.children:
            child.truncate(length)
        return 0
