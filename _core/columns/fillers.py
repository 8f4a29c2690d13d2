"""From tokens to columns, with no object made for a usual value.

A filler takes only what its type's codec would take, and leaves any other scalar to that codec. For a container it
raises `Unusual` or any of our errors. The record is then read again as an object, which gives the real error.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapeshift._core import tokens
from shapeshift._core.codecs import member_plans
from shapeshift._core.columns import builders
from shapeshift._core.primitives import columns, members
from shapeshift._core.wire import codec, decoder as decoding, iso

_NO_NAMES = members.NameTable((), ())
_REQUIRED, _ABSENT = member_plans.REQUIRED, member_plans.ABSENT


class Unusual(Exception):
    """Only the codec can say what this record is."""


class Filler:
    """This one reads an object, unless the format can copy the value as a `Cell`."""

    def __init__(self, inner: codec.Codec, inlet: builders.Inlet, cell: int = tokens.Cell.OBJECT) -> None:
        self.inner, self.inlet, self.cell = inner, inlet, cell
        self.column = inlet.column
        self.target: columns.ColumnBuffer = self.column.data

    def fill(self, decoder: decoding.Decoder) -> int:
        """Consumes one value."""
        return 0 if self.cell and decoder.try_copy(self.cell, self.target) else self.read(decoder)

    def read(self, decoder: decoding.Decoder) -> int:
        """The same, for one that was not copied."""
        return self.inlet.add(self.inner.read(decoder))


class NullFiller(Filler):
    """Null, or what another takes."""

    def __init__(self, other: Filler) -> None:
        super().__init__(other.inner, other.inlet, other.cell)
        self.other = other

    def read(self, decoder: decoding.Decoder) -> int:
        return self.column.append_null() if decoder.try_read_null() else self.other.read(decoder)


class TimeFiller(Filler):
    """A datetime or a date."""

    def read(self, decoder: decoding.Decoder) -> int:
        if not decoder.try_read_span():
            return Filler.read(self, decoder)
        if self.target.try_count_span(self.cell, decoder):
            self.target.length += 1
            return 0
        form = tokens.Form.DATE if self.cell == tokens.Cell.DAY else tokens.Form.DATETIME
        return self.inlet.add(iso.parse(form, decoder.span_text(), decoder))


class ChoiceFiller(Filler):
    """An enum or a Literal that has these strings."""

    def __init__(self, inner: codec.Codec, inlet: builders.Inlet, texts: Sequence[str]) -> None:
        super().__init__(inner, inlet)
        self.choices: Any = inlet.column
        self.names = members.NameTable(texts, [None] * len(texts))
        column: Any = inlet.column
        self.indexes = tuple([column.indexes[text] for text in texts])

    def read(self, decoder: decoding.Decoder) -> int:
        if not decoder.try_read_span():
            return Filler.read(self, decoder)
        index = decoder.find_span(self.names)
        if index < 0:
            raise Unusual
        return self.choices.append_index(self.indexes[index])  # type: ignore[no-any-return]


class ListFiller(Filler):
    """Any number of elements."""

    def __init__(self, inner: codec.Codec, inlet: builders.Inlet, element: Filler) -> None:
        super().__init__(inner, inlet)
        self.element = element

    def read(self, decoder: decoding.Decoder) -> int:
        if not decoder.try_read_start_vector():
            return Filler.read(self, decoder)
        element, items = self.element, self.element.target
        first: int = items.length
        while not (decoder.copy_elements(element.cell, items) if element.cell else decoder.try_read_end_vector()):
            decoder.check_count(items.length - first + 1)
            element.fill(decoder)
        decoder.check_count(items.length - first)
        return self.target.end_at(items.length)


def _note_name(decoder: decoding.Decoder, name: Any) -> int:
    """Keeps a name, or the span if that is None, for `_check_names`."""
    if name is None:
        decoder.note_span()
    else:
        decoder.push(name)
    return 0


def _check_names(decoder: decoding.Decoder, base: int, first: int) -> int:
    if decoder.top > base or not decoder.passed_differ(first):
        decoder.push_passed(first)
        decoder.check_distinct(base, 1)
        decoder.drop(base)
    decoder.passed_count = first
    return 0


class MapFiller(ListFiller):
    """A dict with str keys."""

    def __init__(self, inner: codec.Codec, inlet: builders.Inlet, element: Filler, pairs: Any, keys: Any) -> None:
        super().__init__(inner, inlet, element)
        self.pairs, self.keys = pairs, keys

    def read(self, decoder: decoding.Decoder) -> int:
        if not decoder.try_read_start_map():
            return Filler.read(self, decoder)
        base, first = decoder.top, decoder.passed_count
        count: int = 0
        while (found := decoder.next_member(_NO_NAMES, 0)) != tokens.Found.END:
            count += 1
            decoder.check_count(count)
            name = decoder.read_name() if found == tokens.Found.OTHER else None
            if name is None:
                self.keys.data.put_span(decoder)
                self.keys.data.count_copied()
            else:
                decoder.check_string_length(len(name))
                self.keys.append(name)
            _note_name(decoder, name)
            self.element.fill(decoder)
            self.pairs.end_value()
        _check_names(decoder, base, first)
        return self.target.end_at(self.pairs.data.length)


class RowFiller(Filler):
    """A vector with one element for each part of a struct."""

    def __init__(self, inner: codec.Codec, inlet: builders.Inlet, parts: Sequence[Filler]) -> None:
        super().__init__(inner, inlet)
        self.records: Any = inlet.column
        self.parts = tuple(parts)

    def read(self, decoder: decoding.Decoder) -> int:
        if not decoder.try_read_start_vector():
            return Filler.read(self, decoder)
        decoder.check_count(len(self.parts))
        part: Filler
        for part in self.parts:
            if decoder.try_read_end_vector():
                raise Unusual
            part.fill(decoder)
        if not decoder.try_read_end_vector():
            raise Unusual
        return self.records.end_value()  # type: ignore[no-any-return]


class RecordFiller(RowFiller):
    """A class whose instances only hold their members. `parts` are in the order of its table."""

    def __init__(
        self,
        inner: codec.Codec,
        inlet: builders.Inlet,
        parts: Sequence[Filler],
        table: members.MemberTable,
        skips_unknown: bool,
    ) -> None:
        super().__init__(inner, inlet, parts)
        self.table, self.skips_unknown = table, skips_unknown
        self.cells = columns.CellTable([part.cell for part in parts], [part.inlet.column.data for part in parts])

    def read(self, decoder: decoding.Decoder) -> int:
        if not decoder.try_read_start_map():
            return Filler.read(self, decoder)
        self.read_members(decoder, None)
        return self.records.end_value()  # type: ignore[no-any-return]

    def read_members(self, decoder: decoding.Decoder, tag: members.NameTable | None) -> int:
        """The rest of the open map, which may have a tag."""
        table, parts = self.table, self.parts
        row: int = self.target.length
        base, first = decoder.top, decoder.passed_count
        expected: int = 0
        count: int = 0
        others: int = 0
        is_in_order: bool = True
        while True:
            # While the members have come in order, none of those that follow can be a duplicate.
            if is_in_order and self.cells.cell_at(expected):
                index = decoder.copy_members(table, self.cells, expected)
                count = expected = decoder.expected
            else:
                index = decoder.next_member(table, expected)
            if index == tokens.Found.END:
                break
            if index < 0 and (index := self._pass_other(decoder, index, tag)) < 0:
                others += 1
                decoder.check_count(others)
                continue
            part: Filler = parts[index]
            if part.target.length != row:
                raise Unusual
            part.fill(decoder)
            is_in_order, count, expected = is_in_order and index == expected, count + 1, index + 1
        decoder.check_count(count + others)
        if others:
            _check_names(decoder, base, first)
        return 0 if count == table.count else self._add_defaults(row)

    def _pass_other(self, decoder: decoding.Decoder, found: int, tag: members.NameTable | None) -> int:
        """Gives the index of a name that has yet to be read. For no member's it passes the value, and gives END."""
        name: Any = decoder.read_name() if found == tokens.Found.OTHER else None
        if name is not None and name in self.table.indexes:
            return self.table.indexes[name]
        is_reserved = decoder.span_starts_with(tokens.Reserved.MARK) if name is None else name.startswith("$")
        if (is_reserved or not self.skips_unknown) and not (
            tag is not None and (name or decoder.span_text()) == tag.names[0]
        ):
            raise Unusual
        _note_name(decoder, name)
        decoder.skip()
        return tokens.Found.END

    def _add_defaults(self, row: int) -> int:
        for index in range(self.table.count):
            part: Filler = self.parts[index]
            if part.target.length == row:
                member: member_plans.MemberPlan = self.table.plan_at(index)
                default = member.filler
                if default is _REQUIRED:
                    raise Unusual
                part.inlet.add(None if default is _ABSENT else _made(default))
        return 0


def _made(value: Any) -> Any:
    try:
        return value.make() if type(value) is member_plans.Factory else value
    except Exception:
        raise Unusual from None


class CasesFiller(Filler):
    """A union of classes that a tag tells apart. For each tag: its class's filler or None, and its column's value."""

    def __init__(
        self, inner: codec.Codec, inlet: builders.Inlet, routes: Any, cases: Sequence[Any], tag_column: Any
    ) -> None:
        super().__init__(inner, inlet)
        self.name, self.tags = routes.name, routes.tags
        self.cases, self.tag_column = tuple(cases), tag_column

    def read(self, decoder: decoding.Decoder) -> int:
        index = decoder.look_for_tag(self.name, self.tags)
        case: RecordFiller | None = None if index < 0 else self.cases[index][0]
        if case is None or not decoder.try_read_start_map():
            return Filler.read(self, decoder)
        case.read_members(decoder, self.name)
        if self.tag_column.data.length == self.target.length:
            self.tag_column.append(self.cases[index][1])
        return self.column.append_blank()
