"""The rows of any Arrow stream, for a writer of documents or of a sequence."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterator
from typing import Any

from shapeshift._core.codecs.collections.untyped import AnyCodec
from shapeshift._core.codecs.member_plans import MemberPlan
from shapeshift._core.codecs.values.text_values import TextValueCodec
from shapeshift._core.columns import cells, sources
from shapeshift._core.engine import Undeclared
from shapeshift._core.errors import SerializationError
from shapeshift._core.primitives.members import MemberTable
from shapeshift._core.record_writing import DocumentWriter
from shapeshift._core.tokens import Cell
from shapeshift._core.value import Value
from shapeshift.streams.writing import Batches
from shapeshift.tables import arrays
from shapeshift.tables.arrow import pa
from shapeshift.tables.layout import VALUE, Layout

_TIMES = {
    pa.timestamp("us", "UTC"): (Cell.INSTANT, cells.instant_at, dt.datetime),
    pa.timestamp("us"): (Cell.LOCAL_TIME, cells.local_time_at, dt.datetime),
    pa.date32(): (Cell.DAY, cells.day_at, dt.date),
}
_HELD = ("Table", "RecordBatch", "ChunkedArray", "DataFrame", "Series")
_NUMBERS = {pa.bool_(): sources.Source, pa.int64(): sources.IntegerSource, pa.float64(): sources.FloatSource}


def rows_of(serializer: Any, table: Any, declared: Any) -> Rows:
    """They have a length if the table knows its own at no cost, as one that is the result of a query does not."""
    is_held = any(base.__name__ in _HELD for base in type(table).__mro__) and hasattr(table, "__len__")
    return (CountedRows if is_held else Rows)(serializer, table, declared)


class Rows(Batches):
    """With a declared type, each row is read as a record of it, so that all its rules apply."""

    def __init__(self, serializer: Any, table: Any, declared: Any) -> None:
        self.serializer, self.table = serializer, table
        self.declared = Any if declared is Undeclared else declared
        self.layout = None if self.declared is Any else Layout(serializer, declared)
        self.type, self.arrays = arrays.batches_of(table)
        arrays.check_type(self.type, "")
        self.json = serializer._in_json(allow_nan=True, limits=serializer.limits)

    def _parse(self, text: str) -> Value:
        held: Value = self.json.deserialize(text, Value)
        return held

    def __iter__(self) -> Iterator[Any]:
        count = 0
        for array in self.arrays:
            for row in arrays.values_of(array, "", self._parse):
                count += 1
                yield row if self.layout is None else self._record(self.layout, row, count)

    def _record(self, layout: Layout, row: Any, number: int) -> Any:
        if not layout.is_struct and type(row) is dict and list(row) == [VALUE]:
            row = row[VALUE]
        elif layout.twin.contract.kind == "optional" and type(row) is dict and all(v is None for v in row.values()):
            row = None
        try:
            return layout.twin.record_of(None if row is None else layout.root.restore(row), self.declared)
        except SerializationError as error:
            error.record, error.offset, error.line, error.column = number, None, None, None
            raise

    def add_to(self, writer: DocumentWriter, write: Callable[[bytes], object]) -> None:
        usual = writer.codec
        is_plain = writer.call.is_plain and type(usual) is AnyCodec and self.serializer.streams_within_values
        if self.layout is not None or not is_plain:
            writer.add_all(self, write)
            return
        for array in self.arrays:
            writer.codec = sources.SourceCodec(self._source(array, "", writer, usual))
            writer.add_all([None] * len(array), write)

    def _source(self, array: Any, column: str, writer: DocumentWriter, others: Any) -> Any:
        array = arrays.simplified(array, column)
        found, buffers = array.type, array.buffers()
        head = (buffers[0] if array.null_count else None, array.offset)
        if found in _NUMBERS:
            return _NUMBERS[found](*head, buffers[1])
        if found in (pa.string(), pa.large_string()):
            return sources.TextSource(*head, buffers[1]).configure(4 if found == pa.string() else 8, buffers[2])
        if found in _TIMES:
            cell, make, cls = _TIMES[found]
            is_spelled = type(writer.call.codec(cls)) is TextValueCodec and not writer.encoder.has_natives
            return sources.TimeSource(*head, buffers[1]).configure(cell, is_spelled, make, others)
        if pa.types.is_struct(found) and not arrays.is_row(found):
            plans = [MemberPlan(field.name, field.name) for field in found]
            encoder = self.serializer.encoder()
            names = MemberTable(dict, plans, [encoder.encode_name(plan.name) for plan in plans])
            children = [self._source(*child, writer, others) for child in arrays.children_of(array, column)]
            return sources.StructSource(*head, None).configure(names, children)
        if pa.types.is_list(found) or pa.types.is_large_list(found):
            ends, elements = arrays.elements_of(array)
            # The offsets have been cut, so the nulls must be too.
            validity = array.is_valid().buffers()[1] if array.null_count else None
            ends = pa.concat_arrays([ends]) if ends.offset else ends
            lists = sources.ListSource(validity, 0, ends.buffers()[1])
            return lists.configure(ends.type.byte_width, self._source(elements, column, writer, others))
        if pa.types.is_dictionary(found) and len(array.dictionary) > len(array):
            return self._source(array.dictionary_decode(), column, writer, others)
        if pa.types.is_dictionary(found):
            indexes = array.indices.cast(pa.int64())
            validity, data = indexes.buffers()
            choices = self._source(array.dictionary, column, writer, others)
            return sources.ChoiceSource(validity, indexes.offset, data).configure(choices)
        return sources.ObjectSource(None, 0, None).configure(arrays.values_of(array, column, self._parse), others)


class CountedRows(Rows):
    """Those of a table that is in memory."""

    def __len__(self) -> int:
        return len(self.table)
