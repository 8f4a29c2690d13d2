"""From an Arrow array's buffers to tokens. Each source writes what the value at an index would be written as."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.primitives import columns, dates, members
from shapeshift._core.wire import codec, encoder as encoding


class Source:
    """`validity` is None where nothing is null. An index into the buffers is `offset` more than one into the array."""

    def __init__(self, validity: Any, offset: int, data: Any) -> None:
        self.validity: Any = None if validity is None else columns.ArrayBuffer(validity)
        self.offset = offset
        self.data = columns.ArrayBuffer(b"" if data is None else data)

    def write(self, encoder: encoding.Encoder, index: int) -> int:
        """One value, or a null."""
        if self.validity is not None and not self.validity.bit_at(self.offset + index):
            return encoder.write_null()
        return self.write_present(encoder, self.offset + index)

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        """This one has bools."""
        return encoder.write_bool(self.data.bit_at(at))


class IntegerSource(Source):
    """Of int64."""

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        encoder.integer = self.data.integer_at(at, 8)
        return encoder.write_loaded_int()


class FloatSource(Source):
    """Of doubles."""

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        return encoder.write_float(self.data.real_at(at))


class TimeSource(Source):
    """Counts of a `Cell`. One that is not simply spelled is made an object by `make`, and written by `inner`."""

    def configure(self, cell: int, is_spelled: bool, make: Callable[[int], Any], inner: codec.Codec) -> Any:
        self.cell, self.is_spelled, self.make, self.inner = cell, is_spelled, make, inner
        return self

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        count = self.data.integer_at(at, 4 if self.cell == tokens.Cell.DAY else 8)
        if self.is_spelled and dates.try_spell_count(self.cell, encoder, count):
            return encoder.write_spelling()
        return self.inner.write(encoder, self.make(count))


class TextSource(Source):
    """`data` has offsets, of `width` bytes, into valid UTF-8."""

    def configure(self, width: int, text: Any) -> Any:
        self.width, self.text = width, columns.ArrayBuffer(b"" if text is None else text)
        return self

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        start, stop = self.data.integer_at(at, self.width), self.data.integer_at(at + 1, self.width)
        if stop - start <= encoder.max_string_length:
            return encoder.write_utf8(self.text, start, stop)
        return encoder.try_write_scalar(self.text.text(start, stop), tokens.Kind.STR)


class ChoiceSource(Source):
    """`data` has int64 indexes into another."""

    def configure(self, choices: Source) -> Any:
        self.choices = choices
        return self

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        return self.choices.write(encoder, self.data.integer_at(at, 8))


class ListSource(Source):
    """`data` has offsets, of `width` bytes, into another."""

    def configure(self, width: int, elements: Source) -> Any:
        self.width, self.elements = width, elements
        return self

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        start, stop = self.data.integer_at(at, self.width), self.data.integer_at(at + 1, self.width)
        encoder.check_count(stop - start)
        encoder.write_start_vector(stop - start)
        index = start
        try:
            while index < stop:
                self.elements.write(encoder, index)
                index += 1
        finally:
            if index < stop:
                errors.note_step(index - start)
        return encoder.write_end_vector()


class StructSource(Source):
    """Its children start where it does."""

    def configure(self, names: members.MemberTable, children: Sequence[Source]) -> Any:
        self.names, self.children = names, tuple(children)
        return self

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        names = self.names
        encoder.check_count(names.count)
        encoder.write_start_map(names.count)
        index: int = 0
        try:
            while index < names.count:
                child: Source = self.children[index]
                encoder.put_member_name(names, index)
                child.write(encoder, at - self.offset)
                index += 1
        finally:
            if index < names.count:
                errors.note_step(names.names[index])
        return encoder.write_end_map()


class ObjectSource(Source):
    """For any other array, once it has been made a list."""

    def configure(self, values: list[Any], inner: codec.Codec) -> Any:
        self.values, self.inner = values, inner
        return self

    def write_present(self, encoder: encoding.Encoder, at: int) -> int:
        return self.inner.write(encoder, self.values[at])


class SourceCodec(codec.Codec):
    """It writes the next value of a source, whatever it is given."""

    def __init__(self, source: Source) -> None:
        super().__init__("a row")
        self.source, self.written = source, 0

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        self.written += 1
        return self.source.write(encoder, self.written - 1)
