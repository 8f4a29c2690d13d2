"""Iterators, as vectors. One can be run only once, and may give more than memory holds."""

from __future__ import annotations

from shapeshift._core import errors, messages
from shapeshift._core.wire import codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any

    from shapeshift._core.wire import decoder as decoding
    from shapeshift._core.wire import encoder as encoding

_END = object()
_BATCH_SIZE = 1 << 17


class Taken:
    """What an iterator has given. A union's rehearsal, or a graph that starts again, writes a value twice."""

    def __init__(self, iterator: Any, keeps: bool) -> None:
        self.iterator = iterator
        self.items: list[Any] | None = [] if keeps else None
        self.failure: Exception | None = None

    def item_at(self, index: int) -> Any:
        """Or _END."""
        if self.items is not None and index < len(self.items):
            return self.items[index]
        if self.failure is None:
            try:
                item = next(self.iterator, _END)
            except Exception as error:
                self.failure = error
        if self.failure is not None:
            messages.raise_from_user_code(self.failure, "the iterator")
        if self.items is not None and item is not _END:
            self.items.append(item)
        return item


class Outlet:
    """Where an encoder's output goes before the value is finished. `make_spool` gives a temporary file."""

    def __init__(self, write: Callable[[bytes], object], make_spool: Callable[[], IO[bytes]]) -> None:
        self.write = write
        self.make_spool = make_spool
        self.has_written = False
        # For each open vector whose count comes first: where it starts in the output, and its earlier elements.
        self.starts: list[int] = []
        self.spools: list[Any] = []

    def flush(self, encoder: encoding.Encoder) -> int:
        """Empties the encoder, between two elements."""
        data, end = encoder.take_settled_output(), None
        for level in range(len(self.starts) - 1, -1, -1):
            self.spools[level] = self.spools[level] or self.make_spool()
            self.spools[level].write(data[self.starts[level] : end])
            end, self.starts[level] = self.starts[level], 0
        self.has_written = True
        self.write(data[:end])
        return 0

    def put_spool(self, encoder: encoding.Encoder, spool: Any) -> int:
        """Passes the contents of a spool through the encoder."""
        with spool:
            spool.seek(0)
            while chunk := spool.read(_BATCH_SIZE):
                encoder.put_bytes(chunk)
                self.flush(encoder)
        return 0


class IteratorCodec(codec.Codec):
    """`others` reads the vector, and writes the values that are not iterators, unless the type takes none.

    A format that is written in pieces either ignores a vector's count, or has nothing else in its header.
    """

    def __init__(self, label: str, element: codec.Codec, others: codec.Codec, only_iterators: bool) -> None:
        super().__init__(label, 0 if only_iterators else others.kinds)
        self.element = element
        self.others = others
        self.only_iterators = only_iterators
        self.is_in_pieces = self.counts_first = False

    def children(self) -> tuple[codec.Codec, ...] | None:
        return (self.others,)

    def read(self, decoder: decoding.Decoder) -> Any:
        if not self.only_iterators:
            return self.others.read(decoder)
        decoder.defining = 0
        return iter(self.others.read(decoder))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is list or not hasattr(type(value), "__next__"):
            if self.only_iterators:
                raise messages.wrong_type("an iterator", value)
            return self.others.write(encoder, value)
        encoder.conversions += not self.only_iterators
        outlet = encoder.outlet
        taken = _taken_from(encoder, value, outlet is None)
        if not self.is_in_pieces:
            return self._write_twice(encoder, taken)
        if self.counts_first:
            return self._write_count_last(encoder, taken, outlet)
        encoder.write_start_vector(0)
        self._write_elements(encoder, taken, outlet)
        return encoder.write_end_vector()

    def _write_elements(self, encoder: encoding.Encoder, taken: Taken, outlet: Outlet | None) -> int:
        element = self.element
        index, known = 0, len(encoder.iterated or ())
        busy = True
        try:
            while (item := taken.item_at(index)) is not _END:
                encoder.check_count(index + 1)
                if not (element.scalars and encoder.try_write_scalar(item, element.scalars)):
                    element.write(encoder, item)
                index += 1
                if outlet is not None and encoder.written_size() >= _BATCH_SIZE:
                    outlet.flush(encoder)
                    # Both hold the values that they are about, which are those of the elements that have gone.
                    encoder.decisions = None
                    while encoder.iterated and len(encoder.iterated) > known:
                        encoder.iterated.popitem()
            busy = False
        finally:
            if busy:
                errors.note_step(index, taken.iterator)
        return index

    def _write_count_last(self, encoder: encoding.Encoder, taken: Taken, outlet: Outlet | None) -> int:
        start, spool = encoder.written_size(), None
        if outlet is not None:
            outlet.starts.append(start)
            outlet.spools.append(None)
        encoder.enter()
        count = self._write_elements(encoder, taken, outlet)
        encoder.leave()
        if outlet is not None:
            start, spool = outlet.starts.pop(), outlet.spools.pop()
        rest = encoder.take_since(start)
        encoder.write_start_vector(count)
        if outlet is not None and spool is not None:
            outlet.put_spool(encoder, spool)
        encoder.put_bytes(rest)
        return encoder.write_end_vector()

    def _write_twice(self, encoder: encoding.Encoder, taken: Taken) -> int:
        """Once to count. Taking all the elements first would spoil those that draw on their iterator, as groups do."""
        start, checkpoint = encoder.mark(), None if encoder.graph is None else encoder.graph.checkpoint()
        encoder.write_start_vector(0)
        count = self._write_elements(encoder, taken, None)
        encoder.rewind(start)
        if checkpoint is not None:
            encoder.graph.roll_back(checkpoint)
        encoder.write_start_vector(count)
        self._write_elements(encoder, taken, None)
        return encoder.write_end_vector()


def _taken_from(encoder: encoding.Encoder, iterator: Any, keeps: bool) -> Taken:
    while encoder.outer is not None:
        encoder = encoder.outer
    if encoder.iterated is None:
        encoder.iterated = {} if encoder.graph is None else encoder.graph.iterated
    taken: Taken | None = encoder.iterated.get(id(iterator))
    if taken is None:
        taken = encoder.iterated[id(iterator)] = Taken(iterator, keeps)
    elif taken.items is None:
        raise errors.SerializationError("this iterator has been written already, and is used up; pass a list")
    return taken
