"""Records from any source, as batches."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from types import GenericAlias
from typing import Any

from shapeshift._context_call import ContextCall
from shapeshift._core.columns import fillers
from shapeshift._core.errors import SerializationError, ShapeShiftError
from shapeshift._core.path import split_at_wildcard
from shapeshift._core.records import RecordReader
from shapeshift._core.table_rows import RowsCodec
from shapeshift._core.tokens import Token
from shapeshift.files.compression import holds_lines
from shapeshift.mapping.describing import first_tokens
from shapeshift.streams import selecting, synchronous
from shapeshift.streams.cursor import Steps
from shapeshift.streams.one_value import name_of
from shapeshift.tables import filling
from shapeshift.tables.arrow import pa
from shapeshift.tables.layout import Layout


def reader(
    serializer: Any, source: Any, declared: Any, path: Any, on_error: Any, rows: int, by_keys: bool = False
) -> Any:
    """`Serializer.read_batches`."""
    reading = _Reading(serializer, source, declared, path, on_error, by_keys)
    return pa.RecordBatchReader.from_batches(reading.layout.schema, reading.batches(_checked(rows)))


def table(serializer: Any, source: Any, declared: Any, path: Any, on_error: Any, rows: int) -> Any:
    """`Serializer.read_table`."""
    reading = _Reading(serializer, source, declared, path, on_error, False)
    return pa.Table.from_batches(list(reading.batches(rows)) or [reading.layout.take_batch()], reading.layout.schema)


def _checked(rows: int) -> int:
    if type(rows) is not int or not 0 < rows < 2**31:
        raise ValueError(f"rows must be a number from 1, not {rows!r}")
    return rows


def _is_vector(contract: Any) -> bool:
    """Whether a vector is one record of a type, and so no list of them."""
    if any(_is_vector(case.contract) for case in getattr(contract, "cases", ())):
        return True
    return Token.START_VECTOR in first_tokens(contract, True)[0] and contract.kind != "dynamic"


class _Reading:
    def __init__(self, serializer: Any, source: Any, declared: Any, path: Any, on_error: Any, by_keys: bool) -> None:
        self.layout = layout = Layout(serializer, declared, by_keys)
        self.path, self.on_error = path, on_error
        self.file = os.fspath(source) if isinstance(source, os.PathLike) else None
        self.call = ContextCall(serializer, None)
        whole, own = self.call.codec(declared), serializer._mapping().root(declared)
        filler = filling.filler_for(own, layout.root) if whole is own or serializer.errors == "all" else None
        filler = None if type(filler) is fillers.Filler else filler
        self.codec = RowsCodec(whole, layout.root.inlet, filler, layout.gauge)
        self.is_vector = _is_vector(own.contract)
        self.list_codec = self.call.codec(GenericAlias(list, (declared,)))
        name = None if isinstance(source, str) else name_of(source)
        if on_error and path is not None and serializer.document_separator == b"\n" and holds_lines(name or ""):
            source = synchronous.sound_lines(serializer, source, on_error)
        self.receipts = synchronous.read_with(self.call, source, declared, on_error and self._report, self._start)

    def _report(self, error: ShapeShiftError, record: bytes) -> None:
        self.codec.drop_unsettled()
        error.file = error.file or self.file
        self.on_error(error, record)

    def _start(self, reading: selecting.Selecting) -> Steps[None]:
        with closing(self._steps(reading)) as steps:
            for step in steps:
                yield [step] if isinstance(step, RecordReader) else step

    def _steps(self, reading: selecting.Selecting) -> Steps[None]:
        reading.codec = self.codec
        if self.path is not None:
            steps, rest = split_at_wildcard(self.path)
            return reading.in_each_document(steps, reading.matches(rest) if rest else reading.elements)
        return reading.documents() if self.is_vector else reading.records_anywhere(self._spread)

    def _spread(self) -> None:
        self.codec.vectors = self.list_codec

    def batches(self, rows: int) -> Iterator[Any]:
        """Each has at most so many rows."""
        gather = self.codec.gather if self.call.graph is None else self._gather_objects
        with closing(self.receipts):  # type: ignore[type-var]
            has_more = True
            while has_more:
                try:
                    has_more = gather(self.receipts, rows)
                except ShapeShiftError as error:
                    error.file = error.file or self.file
                    raise
                batch = self._take()
                yield from (batch.slice(at, rows) for at in range(0, len(batch), rows))
                del batch

    def _gather_objects(self, found: Iterator[list[Any]], rows: int) -> bool:
        for records in found:
            for record in records:
                try:
                    self.codec.add(record)
                except SerializationError as error:
                    if self.on_error is None:
                        raise
                    self._report(error, b"")
            if self.codec.settled >= rows or self.layout.gauge.is_full:
                return True
        return False

    def _take(self) -> Any:
        batch, dropped = self.layout.take_batch(), self.codec.dropped
        self.codec.settled, self.codec.dropped = 0, []
        if not dropped:
            return batch
        starts, stops = [0, *(stop for _, stop in dropped)], [*(start for start, _ in dropped), len(batch)]
        return pa.concat_batches([batch[start:stop] for start, stop in zip(starts, stops, strict=True)])
