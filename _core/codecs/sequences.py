"""The collections besides list that are written as vectors."""

from __future__ import annotations

from shapeshift._core import codec, errors, failures, hashing, plans
from shapeshift._core.codecs import containers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from shapeshift._core import decoder as decoding
    from shapeshift._core import encoder as encoding
    from shapeshift._core.codecs.key_checks import KeyChecks


class CollectionCodec(containers.ListCodec):
    """Any number of one element type, read as `cls`: list, tuple, deque, set or frozenset.

    `accepts` says which other values an abstract type takes. A concrete one takes its subclasses.
    """

    accepts: Callable[[Any], bool] | None
    # For a set that will be read as one.
    key_checks: KeyChecks | None
    # The `maxlen` of every deque, or NotImplemented if they will not be read as deques.
    maxlen: Any

    def __init__(self, label: str, element: codec.Codec, cls: type[Any]) -> None:
        super().__init__(element)
        self.label = label
        self.cls = cls
        self.accepts = self.key_checks = None
        self.maxlen = NotImplemented
        self.freezes_elements = False
        if cls is not list:
            self.kinds = 0

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.cls is list:
            return containers.ListCodec.read(self, decoder)
        if self.cls is tuple:
            return tuple(self.read_items(decoder, None))
        if self.cls is frozenset:
            return frozenset(self._fill_set(decoder, set(), self.read_items(decoder, None)))
        if self.cls is set:
            return self._fill_set(decoder, decoder.define(set()), self.read_items(decoder, None))
        queue = decoder.define(self.cls((), self.maxlen))
        items = self.read_items(decoder, None)
        if self.maxlen is not None and len(items) > self.maxlen:
            raise errors.SerializationError(f"the deque holds at most {self.maxlen} elements")
        queue.extend(items)
        return queue

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.cls:
            items = value if type(value) is list else list(value)
        elif self.accepts is None:
            items = list(containers.plain_copy(encoder, value, self.cls, self.label))
        elif self.accepts(value):
            encoder.conversions += 1
            items = plans.call(list, f"iterating over {type(value).__name__}", value)
        else:
            raise failures.wrong_type(self.label, value)
        if self.maxlen is not NotImplemented and value.maxlen != self.maxlen:
            raise errors.SerializationError(
                f"this deque has maxlen={value.maxlen}, and would read back with maxlen={self.maxlen}; "
                f"give its member a default like it, as field(default_factory=lambda: deque(maxlen={value.maxlen}))"
            )
        conversions = encoder.conversions
        self.write_items(encoder, items, value)
        if self.key_checks is not None:
            self.key_checks.check(encoder, items, encoder.conversions != conversions)
        return 0

    def _fill_set(self, decoder: decoding.Decoder, members: set[Any], items: list[Any]) -> set[Any]:
        census = None
        for index in range(len(items)):
            try:
                item = hashing.as_read_key(decoder, items[index]) if self.freezes_elements else items[index]
                census = decoder.count_hash(item, census)
                members.add(item)
                if len(members) <= index:
                    raise errors.SerializationError(f"duplicate element in a {self.label}")
            except errors.SerializationError:
                errors.note_step(index)
                raise
        return members


class TupleCodec(codec.Codec):
    """A tuple with one type for each place."""

    def __init__(self, items: Iterable[codec.Codec]) -> None:
        super().__init__("tuple")
        self.items = tuple(items)

    def read(self, decoder: decoding.Decoder) -> Any:
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(self.label)
        values = []
        step = -1
        try:
            for index in range(len(self.items)):
                if decoder.try_read_end_vector():
                    raise self._wrong_length(str(index))
                item = self.items[index]
                step = index
                values.append(item.read(decoder))
                step = -1
        finally:
            if step >= 0:
                errors.note_step(step)
        if not decoder.try_read_end_vector():
            decoder.skip()
            raise self._wrong_length("more")
        return tuple(values)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not tuple:
            value = containers.plain_copy(encoder, value, tuple, self.label)
        if len(value) != len(self.items):
            raise self._wrong_length(str(len(value)))
        encoder.check_count(len(self.items))
        encoder.write_start_vector(len(self.items))
        step = -1
        try:
            for index in range(len(self.items)):
                item = self.items[index]
                step = index
                item.write(encoder, value[index])
            step = -1
        finally:
            if step >= 0:
                errors.note_step(step)
        return encoder.write_end_vector()

    def _wrong_length(self, found: str) -> Exception:
        return errors.SerializationError(f"expected a tuple of {len(self.items)} elements, found {found}")
