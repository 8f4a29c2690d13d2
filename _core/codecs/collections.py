"""Lists, tuples, sets and deques, and dict[str, T], which maps.py builds on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from shapeshift._core import errors, failures, tokens, user_code
from shapeshift._core.codecs.key_checks import KeyChecks
from shapeshift._core.codecs.scalars import plain_scalar
from shapeshift._core.wire import codec
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding


def container_kinds(kind: int, element_kinds: int) -> int:
    """The kinds of a container of plain data. 0 if its elements are not plain, or nest too deep for 64 bits."""
    if element_kinds == 0 or not -1 <= element_kinds >> 47 <= 0:
        return 0
    return element_kinds * 0x100 | kind


def plain_copy(encoder: encoding.Encoder, value: Any, cls: type, label: str) -> Any:
    """An instance of a subclass of a built-in collection, as the built-in that it will read back as."""
    if cls not in type(value).__mro__ or hasattr(type(value), "_member_map_"):
        raise failures.wrong_type(label, value)
    encoder.conversions += 1
    plain = user_code.call(_copy_if_equal, f"iterating over {type(value).__name__}", value, cls)
    if plain is None:
        raise errors.SerializationError(
            f"expected {label}, found {type(value).__name__}, which holds more than it shows"
        )
    return plain


def _copy_if_equal(value: Any, cls: Any) -> Any:
    # A dict with several values for each key gives only one of them.
    plain = cls(dict(value.items()) if issubclass(cls, dict) else value)
    return plain if cls.__eq__(plain, value) else None


class ListCodec(codec.Codec):
    """A list as a vector."""

    def __init__(self, element: codec.Codec) -> None:
        super().__init__("list", container_kinds(tokens.Kind.VECTOR, element.kinds))
        self.element = element

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.kinds:
            return decoder.read_plain(self.kinds)
        return self.read_items(decoder, decoder.define([]) if decoder.defining else None)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not list:
            return self.write_items(encoder, plain_copy(encoder, value, list, self.label), value)
        if self.kinds and encoder.try_write_plain(value, self.kinds):
            return 0
        return self.write_items(encoder, value, value)

    def read_items(self, decoder: decoding.Decoder, items: list[Any] | None) -> list[Any]:
        """Reads a vector into an empty list, or into a new one."""
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(self.label)
        element = self.element
        base = decoder.top
        index = 0
        step = -1
        try:
            while not decoder.try_read_end_vector():
                step = index
                decoder.push(element.read(decoder))
                step = -1
                index += 1
                if decoder.top - base == tokens.Batch.SIZE:
                    items = decoder.gather_list(base, items)
        finally:
            if step >= 0:
                errors.note_step(step)
        return decoder.gather_list(base, items)

    def write_items(self, encoder: encoding.Encoder, items: list[Any], owner: Any) -> int:
        """Writes a list as a vector. `owner` is the value that it stands for."""
        count = len(items)
        encoder.check_count(count)
        encoder.write_start_vector(count)
        element = self.element
        scalars = element.scalars
        step = -1
        try:
            for index in range(count):
                if len(items) != count:
                    break
                step = index
                item = items[index]
                if not (scalars and encoder.try_write_scalar(item, scalars)):
                    element.write(encoder, item)
                step = -1
        finally:
            if step >= 0:
                errors.note_step(step, owner)
        if len(items) != count:
            raise failures.changed_while_written(items)
        return encoder.write_end_vector()


class DictCodec(codec.Codec):
    """A dict with str keys as a map."""

    def __init__(self, element: codec.Codec) -> None:
        super().__init__("dict", container_kinds(tokens.Kind.MAP, element.kinds))
        self.element = element

    def read(self, decoder: decoding.Decoder) -> Any:
        return decoder.read_plain(self.kinds) if self.kinds else self._read_entries(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not dict:
            return self.write_entries(encoder, plain_copy(encoder, value, dict, self.label), value)
        if self.kinds and encoder.try_write_plain(value, self.kinds):
            return 0
        return self.write_entries(encoder, value, value)

    def _read_entries(self, decoder: decoding.Decoder) -> dict[Any, Any]:
        if not decoder.try_read_start_map():
            raise decoder.mismatch(self.label)
        element = self.element
        base = decoder.top
        entries = None
        step = -1
        try:
            while not decoder.try_read_end_map():
                decoder.push(decoder.read_name())
                step = decoder.top - 1
                decoder.push(element.read(decoder))
                step = -1
                if decoder.top - base == tokens.Batch.SIZE:
                    entries = decoder.gather_dict(base, entries)
        finally:
            if step >= 0:
                errors.note_step(decoder.held(step))
        return decoder.gather_dict(base, entries)

    def write_entries(self, encoder: encoding.Encoder, entries: dict[Any, Any], owner: Any) -> int:
        """Writes a dict as a map. `owner` is the value that it stands for."""
        count = left = len(entries)
        encoder.check_count(count)
        encoder.write_start_map(count)
        element = self.element
        scalars = element.scalars
        busy = False
        key = None
        try:
            for key, item in entries.items():
                busy = True
                name = key if type(key) is str else plain_scalar(key)
                if type(name) is not str:
                    raise failures.wrong_type("str for a key", key)
                encoder.write_name(name)
                if not (scalars and encoder.try_write_scalar(item, scalars)):
                    element.write(encoder, item)
                busy = False
                left -= 1
                if left == 0 or len(entries) != count:
                    break
        finally:
            if busy:
                errors.note_step(key, owner)
        if left or len(entries) != count:
            raise failures.changed_while_written(entries)
        return encoder.write_end_map()


class CollectionCodec(ListCodec):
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
            return ListCodec.read(self, decoder)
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
            items = list(plain_copy(encoder, value, self.cls, self.label))
        elif self.accepts(value):
            encoder.conversions += 1
            items = user_code.call(list, f"iterating over {type(value).__name__}", value)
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
                item = decoder.as_key(items[index]) if self.freezes_elements else items[index]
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
            value = plain_copy(encoder, value, tuple, self.label)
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
