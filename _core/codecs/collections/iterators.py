"""Iterators, as vectors. One can be run only once, and may give more than memory holds."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.call import call_state, iterators, probes
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding


class IteratorCodec(codec.Codec):
    """`others` reads the vector, and writes the values that are not iterators, unless the type takes none.

    `count` says what the format does with a vector's count: "ignored", "first" in a header that can be put in
    afterwards, or "needed".
    """

    def __init__(
        self, element: codec.Codec, others: codec.Codec, only_iterators: bool, count: str, spare: probes.Probes
    ) -> None:
        super().__init__(
            "Iterator" if only_iterators else "Iterable", 0 if only_iterators else others.kinds, parts=(others,)
        )
        self.element = element
        self.others = others
        self.only_iterators = only_iterators
        self.count = count
        self.spare = spare

    def read(self, decoder: decoding.Decoder) -> Any:
        if not self.only_iterators:
            return self.others.read(decoder)
        call_state.define_nothing(decoder)
        return iter(self.others.read(decoder))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is list or not hasattr(type(value), "__next__"):
            if self.only_iterators:
                raise messages.wrong_type("an iterator", value)
            return self.others.write(encoder, value)
        encoder.conversions += not self.only_iterators
        call = call_state.of(encoder)
        taken = iterators.taken_from(call, value)
        if not taken.is_spent and (call.trunk is not None or self.count == "needed"):
            taken.use_up(encoder, self.element, self.spare)
        if not taken.is_spent and self.count == "first":
            return self._write_count_last(encoder, taken, call.outlet)
        encoder.write_start_vector(len(taken.items or ()) if taken.is_spent else 0)
        self._write_elements(encoder, taken, call.outlet)
        return encoder.write_end_vector()

    def _write_elements(self, encoder: encoding.Encoder, taken: iterators.Taken, outlet: Any) -> int:
        element, root = self.element, call_state.of(encoder).root()
        index, known = 0, len(root.taken)
        busy = True
        try:
            while (item := taken.item_at(root, index)) is not iterators.END:
                encoder.check_count(index + 1)
                if not (element.scalars and encoder.try_write_scalar(item, element.scalars)):
                    element.write(encoder, item)
                index += 1
                if outlet is not None and encoder.written_size() >= iterators.BATCH_SIZE:
                    outlet.flush(encoder)
                    # Drop the iterators within the elements that have been sent on: they keep those alive.
                    while len(root.taken) > known:
                        root.taken.popitem()
            busy = False
        finally:
            if busy:
                errors.note_step(index, taken.iterator)
        return index

    def _write_count_last(self, encoder: encoding.Encoder, taken: iterators.Taken, outlet: Any) -> int:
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
