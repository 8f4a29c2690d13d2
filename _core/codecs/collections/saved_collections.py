"""For saved state: keys that are hashed only once they are filled, and collections that have more than contents."""

from __future__ import annotations

import enum
from collections import defaultdict, deque
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.call import call_state, deep_graphs, graph as graphs, named
from shapeshift._core.codecs import adapters
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, hashing


def hashes_by_state(key: Any) -> bool:
    """Whether a key's hash may change until all that it holds has been filled."""
    if type(key) is str or type(key) is int:
        return False
    if isinstance(key, (tuple, frozenset)) and any(map(hashes_by_state, key)):
        return True
    return type(type(key).__hash__) is FunctionType and not isinstance(key, enum.Enum)


class Waiting:
    """Stands for such a key while its container is being read."""

    def __init__(self, key: Any) -> None:
        self.key = key


class WaitingKeyCodec(adapters.WrapperCodec):
    """The keys or the elements of a container that is put together by `put`."""

    def read(self, decoder: decoding.Decoder) -> Any:
        key = self.inner.read(decoder)
        graph: graphs.Graph = call_state.graph_of(decoder)
        if type(key) is str or type(key) is int or not graph.is_unfinished():
            return key
        if type(key) is tuple:
            key = call_state.as_key(decoder, key)
        return Waiting(key) if hashes_by_state(key) else key


def _has_waiting(keys: Any) -> bool:
    for key in keys:  # noqa: SIM110
        if type(key) is Waiting:
            return True
    return False


class _Filling:
    """Puts keys into a set or a dict when they are whole, and again at the end if a `__setstate__` has changed them."""

    def __init__(self, target: Any, base: Any, items: Any, most_collisions: int) -> None:
        self.target = target
        self.base = base
        self.keys = [key.key if type(key) is Waiting else key for key in items]
        self.values = list(items.values()) if isinstance(items, dict) else None
        self.most_collisions = most_collisions
        self.hashes: list[int] | None = None

    def early(self) -> None:
        try:
            self.late()
        except errors.SerializationError:
            self.hashes = None

    def late(self) -> None:
        census = None
        for key in self.keys:
            census = hashing.count_hash(key, census, self.most_collisions)
        hashes = list(map(hash, self.keys))
        if hashes == self.hashes:
            return
        self.hashes = hashes
        self.base.clear(self.target)
        try:
            _add_all(self.target, self.base, self.keys, self.values)
        except Exception as error:
            messages.raise_from_user_code(error, "comparing keys")
        if self.base.__len__(self.target) < len(self.keys):
            raise errors.SerializationError("two keys or set elements are equal once they are filled", code="duplicate")


def _add_all(target: Any, base: Any, keys: Any, values: Any) -> int:
    if values is None:
        base.update(target, keys)
    else:
        for key, value in zip(keys, values, strict=True):
            base.__setitem__(target, key, value)
    return 0


def put(decoder: decoding.Decoder, target: Any, base: Any, items: Any) -> int:
    """Moves what has been read into a collection, by the methods of its built-in class. They may be one object."""
    if type(items) is list:
        base.extend(target, items)
    elif call_state.graph_of(decoder) is not None and _has_waiting(items):
        graph: graphs.Graph = call_state.graph_of(decoder)
        filling = _Filling(target, base, items, decoder.max_hash_collisions)
        base.clear(target)
        graph.when_whole(filling.early)
        graph.late_calls.append((filling.late,))
    elif target is not items:
        _add_all(target, base, items, items.values() if isinstance(items, dict) else None)
    return 0


def _check_hashes(elements: frozenset[Any]) -> None:
    if not all(element in elements for element in elements):
        raise errors.LimitError("an element of a frozenset is hashed by an object that holds the frozenset; use a set")


class Unfrozen(frozenset[Any]):
    """Stands for an attribute's frozenset until its elements are filled."""


def freeze(graph: graphs.Graph, items: Any, most_collisions: int) -> frozenset[Any]:
    """The frozenset of some elements, which may have been waiting."""
    filling = _Filling(set(), set, items, most_collisions)
    filling.late()
    elements = frozenset(filling.target)
    graph.late_calls.append((_check_hashes, elements))
    return elements


class HashedCodec(adapters.WrapperCodec):
    """A set, a frozenset or a mapping whose keys are read by a `WaitingKeyCodec`."""

    def __init__(self, inner: codec.Codec) -> None:
        super().__init__(inner)
        self.scalars = 0

    def read(self, decoder: decoding.Decoder) -> Any:
        graph: graphs.Graph = call_state.graph_of(decoder)
        is_late, graph.is_late = graph.is_late and not graph.needs_whole, False
        items = self.inner.read(decoder)
        if type(items) is not frozenset:
            put(decoder, items, type(items), items)
            return items
        if not _has_waiting(items):
            return items
        if is_late:
            return Unfrozen(items)
        # It cannot be filled later, so its elements are finished now as far as they can be.
        deep_graphs.settle(graph, 0)
        return freeze(graph, items, decoder.max_hash_collisions)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not frozenset or not hashes_by_state(value):
            return self.inner.write(encoder, value)
        graph: graphs.Graph = call_state.graph_of(encoder)
        uses, needs_whole = graph.uses, not graph.is_late
        graph.needs_whole, graph.is_late = graph.needs_whole + needs_whole, False
        self.inner.write(encoder, value)
        graph.needs_whole -= needs_whole
        graph.needs_trial = graph.needs_trial or graph.uses != uses
        return 0


class SavedCollectionCodec(codec.Codec):
    """The contents of a built-in collection, or of an instance of a subclass, by way of a list, a set or a dict.

    A deque is `[maxlen, contents]`, and a defaultdict is `[the name of its factory, contents]`.
    """

    def __init__(self, base: Any, inner: codec.Codec, plain: type, factories: Mapping[str, type], names: Any) -> None:
        super().__init__(base.__name__)
        self.base = base
        self.inner = inner
        self.plain = plain
        self.factories, self.names = factories, names

    def read(self, decoder: decoding.Decoder) -> Any:
        return self.read_into(decoder, call_state.define(decoder, self.base()))

    def read_into(self, decoder: decoding.Decoder, target: Any) -> Any:
        """Fills a collection that is empty."""
        has_setting = self.base is deque or self.base is defaultdict
        if has_setting:
            if not decoder.try_read_start_vector() or decoder.try_read_end_vector():
                raise decoder.mismatch(f"{self.label} as its setting and its contents")
            self._read_setting(decoder, target)
            if decoder.try_read_end_vector():
                raise errors.SerializationError(f"the {self.label} has a setting and no contents")
        call_state.define_nothing(decoder)
        items = self.inner.read(decoder)
        if self.base is deque and target.maxlen is not None and len(items) > target.maxlen:
            raise errors.SerializationError(f"the deque holds at most {target.maxlen} elements")
        put(decoder, target, self.base, items)
        if has_setting and not decoder.try_read_end_vector():
            raise errors.SerializationError(f"the {self.label} has more than a setting and its contents")
        return target

    def _read_setting(self, decoder: decoding.Decoder, target: Any) -> int:
        setting = decoder.read_plain(tokens.Kind.NONE | (tokens.Kind.INT if self.base is deque else tokens.Kind.STR))
        if self.base is deque:
            if setting is not None and not 0 <= setting < 2**62:
                raise errors.SerializationError("a deque's maxlen is out of range")
            self.base.__init__(target, (), setting)
        elif setting is not None:
            factory = self.factories.get(setting) or named.note(decoder, self.names.value_named(setting))
            if not callable(factory):
                raise messages.wrong_type("a factory", factory)
            self.base.default_factory.__set__(target, factory)
        return 0

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        base = self.base
        if not isinstance(value, base):
            raise messages.wrong_type(self.label, value)
        items = self.plain(base.items(value) if issubclass(base, dict) else base.__iter__(value))
        if base is not deque and base is not defaultdict:
            return self.inner.write(encoder, items)
        encoder.write_start_vector(2)
        setting = value.maxlen if base is deque else self._name_of(encoder, value.default_factory)
        encoder.try_write_scalar(setting, tokens.Kind.SCALAR)
        self.inner.write(encoder, items)
        return encoder.write_end_vector()

    def _name_of(self, encoder: encoding.Encoder, factory: Any) -> Any:
        for name, cls in self.factories.items():
            if cls is factory:
                return name
        return None if factory is None else self.names.name_of(named.note(encoder, factory))
