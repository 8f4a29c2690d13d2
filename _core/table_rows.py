"""The codec of a table's records. It gives no values, but puts each record in the columns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shapeshift._core import errors, records
from shapeshift._core.call import call_state, definitions
from shapeshift._core.columns import builders, fillers
from shapeshift._core.wire import codec, decoder as decoding, navigation

_UNSETTLED = records.UNSETTLED
_UNUSUAL = (fillers.Unusual, errors.ShapeShiftError)


class RowsCodec(codec.Codec):
    """`inner` reads a record as an object, and the `filler`, if there is one, without. `vectors` reads a list of them.

    A stream may read a record and then not give it, as when its line turns out to be torn. So reading gives a receipt,
    which is the range of the rows or True for just the next, and only those whose receipts reach `gather` are kept.
    With references on it gives a list of the records, which are whole only once the read is over.
    """

    def __init__(self, inner: codec.Codec, inlet: builders.Inlet, filler: Any, gauge: builders.Gauge) -> None:
        super().__init__(inner.label, parts=(inner,))
        self.inner, self.inlet, self.column = inner, inlet, inlet.column
        self.filler, self.gauge = filler, gauge
        self.vectors: Any = None
        self.start: Any = None
        self.run: Any = None
        # How many rows have been settled, and the ranges among those that are to be left out.
        self.settled = 0
        self.dropped: list[tuple[int, int]] = []

    def read(self, decoder: decoding.Decoder) -> Any:
        is_vector = self.vectors is not None and definitions.is_vector_next(decoder)
        if decoder.call is not None and call_state.graph_of(decoder) is not None:
            return self.vectors.read(decoder) if is_vector else [self.inner.read(decoder)]
        first: int = self.column.data.length
        is_read = False
        try:
            self._read_vector(decoder) if is_vector else self._read_record(decoder)
            is_read = True
        finally:
            if not is_read:
                self.column.truncate(first)
        if first == self.settled == self.column.data.length - 1:
            return True
        return first, self.column.data.length

    def _read_vector(self, decoder: decoding.Decoder) -> int:
        decoder.read_start_vector()
        index: int = 0
        step: int = -1
        try:
            while not decoder.try_read_end_vector():
                step = index
                self._read_record(decoder)
                step, index = -1, index + 1
        finally:
            if step >= 0:
                errors.note_step(step)
        return 0

    def _read_record(self, decoder: decoding.Decoder) -> int:
        if self.filler is not None:
            if self.start is None:
                self.start = navigation.Bookmark(decoder)
            row, passed = self.column.data.length, decoder.passed_count
            self.start.put(decoder)
            try:
                return self.filler.fill(decoder)  # type: ignore[no-any-return]
            except _UNUSUAL as error:
                if isinstance(error, errors.DecoderError) and error.is_cut_short:
                    raise
                self.column.truncate(row)
                self.start.go_back(decoder)
                decoder.passed_count = passed
        return self.inlet.add(self.inner.read(decoder))

    def drop_unsettled(self) -> None:
        """For when no receipt is on its way."""
        self.column.truncate(self.settled)

    def add(self, record: Any) -> None:
        """Adds an object, or nothing if that raises."""
        try:
            self.inlet.add(record)
            self.settled = self.column.data.length
        finally:
            self.drop_unsettled()

    def gather(self, receipts: Iterator[Any], rows: int) -> bool:
        """Settles rows until there are enough for a batch. False once there are no more.

        In place of a receipt may come a list that holds a run of records, which is quicker to take from here.
        """
        self.wanted = rows
        if self.run is not None and self._take_run():
            return True
        for receipt in receipts:
            self.run = receipt[0] if type(receipt) is list else None
            if self._settle(receipt) if self.run is None else self._take_run():
                return True
        self.drop_unsettled()
        return False

    def _take_run(self) -> bool:
        run = self.run
        try:
            while (receipt := run.read_next(self)) is not _UNSETTLED:
                run.taken += 1
                if self._settle(receipt):
                    return True
        except Exception as error:
            run.failure = error
        self.run = None
        return False

    def _settle(self, receipt: Any) -> bool:
        """Says whether the batch is ready."""
        if receipt is True:
            self.settled += 1
        else:
            first: int = receipt[0]
            if first != self.settled:
                self.dropped.append((self.settled, first))
            self.wanted, self.settled = self.wanted + first - self.settled, receipt[1]
        return (self.settled >= self.wanted or self.gauge.is_full) and self.settled == self.column.data.length
