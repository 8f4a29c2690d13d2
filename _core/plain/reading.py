"""Dicts, lists and scalars into tokens, and whatever else a program has in their place."""

from __future__ import annotations

import enum
from collections import abc
from typing import Any

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs.values.scalars import plain_scalar
from shapeshift._core.plain.writing import PlainEncoder
from shapeshift._core.wire import codec, nodes, tree_decoder

_BUFFERS = (bytes, bytearray, memoryview)
_VECTORS = (abc.Sequence, abc.Set, abc.ValuesView)


def is_container(value: Any) -> bool:
    """Whether a value reads as a map or a vector."""
    return isinstance(value, (abc.Mapping, *_VECTORS)) and not isinstance(value, (str, enum.Enum, *_BUFFERS))


class Repeated(nodes.Node):
    """The values of one key of a query. A lone one is a scalar, or a vector if the declared type asks for that."""

    def __init__(self, values: list[Any], token: Any) -> None:
        super().__init__(values)
        self.token = token

    def read_as(self, token: tokens.Token) -> Any:
        if token == tokens.Token.START_VECTOR:
            return self.value
        return self.value[0] if token == self.token else NotImplemented


class Other(nodes.Node):
    """A value of any other class. One that reads as no token passes for binary data, which few types take."""

    def __init__(self, value: Any) -> None:
        super().__init__(None)
        self.token = tokens.Token.BINARY
        self.value = bytes(value) if isinstance(value, _BUFFERS) else plain_scalar(value)
        if nodes.plain_token(self.value) >= 0:
            self.token = nodes.Node(self.value).token
        elif is_container(value):
            self.token = tokens.Token.START_MAP if isinstance(value, abc.Mapping) else tokens.Token.START_VECTOR

    def read_as(self, token: tokens.Token) -> Any:
        if nodes.plain_token(self.value) >= 0:
            return super().read_as(token)
        if token != self.token or token == tokens.Token.BINARY:
            return NotImplemented
        take = _entries if token == tokens.Token.START_MAP else list
        return user_code.call(take, f"iterating over {type(self.value).__name__}", self.value)


def _entries(mapping: Any) -> dict[Any, Any]:
    every = getattr(mapping, "getlist", None) or getattr(mapping, "getall", None)
    every = every or getattr(mapping, "get_list", None)
    if every is None:
        return dict(mapping.items())
    entries = {}
    for key in mapping:
        values = list(every(key))
        if len(values) != 1:
            entries[key] = Repeated(values, tokens.Token.START_VECTOR)
        else:
            is_scalar = nodes.plain_token(values[0]) > tokens.Token.PROPERTY_NAME
            entries[key] = Repeated(values, nodes.Node(values[0]).token) if is_scalar else values[0]
    return entries


class PlainDecoder(tree_decoder.TreeDecoder):
    """Its source is the data itself. With references on, a container that is there twice is read once."""

    def __init__(self, reads_attributes: bool, find_any_codec: abc.Callable[[], codec.Codec]) -> None:
        super().__init__(bytes)
        self.reads_attributes = reads_attributes
        self.find_any_codec = find_any_codec
        self.takes_any_keys = True
        # What is read in the place of an object, by its `id()` and its slot. Each holds the object too.
        self.stand_ins: dict[Any, Any] = {}
        # Where each container that is there twice was first read.
        self.homes: dict[int, Any] = {}
        self.links: Any = None

    def begin(self, source: Any) -> int:
        self.attach(b"")
        self.copies = True
        if self.call is not None and call_state.graph_of(self) is not None:
            self.links = Links()
            source = self.links.resolve(source, {})
        return self.stand_on((source,))

    def end(self) -> int:
        if self.stand_ins or self.homes:
            self.stand_ins, self.homes = {}, {}
        self.links = None
        return tree_decoder.TreeDecoder.end(self)

    def node_for(self, item: Any) -> nodes.Node:
        return nodes.Node(item) if nodes.is_native(item) else Other(item)

    def mismatch(self, expected: str) -> Exception:
        item = None if self.is_at_key() else self.item_due()
        if type(item) is Repeated and len(item.value) > 1:
            return errors.SerializationError(
                f"expected {expected}, found {len(item.value)} values for one key", code="type"
            )
        if nodes.plain_token(item) < 0 and type(item) is not Repeated:
            return messages.wrong_type(expected, item)
        return tree_decoder.TreeDecoder.mismatch(self, expected)

    def skip(self) -> int:
        # What is passed over is not looked into, so it may be anything.
        if self.due == len(self.children) or self.is_at_key():
            raise self.mismatch("a value")
        return self.pass_item()

    def skip_definitions(self, note: Any) -> int:
        return self.skip()

    def refuse_cycle(self, owner: Any) -> int:
        return tree_decoder.TreeDecoder.refuse_cycle(self, owner) if self.links is None else 0

    def read_plain(self, kinds: int) -> Any:
        item = self.next_item() if kinds & tokens.Kind.NATIVE else None
        is_other = nodes.plain_token(item) < 0 and item is not NotImplemented
        if is_other and hasattr(type(item), "__shapeshift_format__"):
            self.pass_item()
            return item
        if is_other and not (nodes.is_native(item) or type(item) is Repeated or is_container(item)):
            untyped = self.find_any_codec()
            return self.read_in_its_place(untyped, self.written(untyped, item))
        return tree_decoder.TreeDecoder.read_plain(self, kinds)

    # Objects

    def stand_in(self, key: Any, item: Any, make: abc.Callable[[Any], Any]) -> Any:
        """What is read for an object, made once however often a union comes back to it."""
        found = self.stand_ins.get((key, id(item)))
        if found is None:
            found = self.stand_ins[key, id(item)] = (make(item), item)
            if self.links is not None:
                self.links.share(found[0])
        return found[0]

    def written(self, inner: codec.Codec, value: Any) -> Any:
        """An instance as plain data, by the codec of its slot."""
        found = self.stand_ins.get((inner, id(value)))
        if found is None:
            writer = PlainEncoder(False, True)
            writer.begin()
            call_state.of(self)
            writer.inherit(self)
            writer.stays_inside = True
            start = call_state.checkpoint(self)
            try:
                inner.write_to(writer, value)
            except errors.SerializationError:
                call_state.roll_back(self, start)
                raise
            data = writer.root() if self.links is None else self.links.resolve(writer.root(), self.links.written)
            found = self.stand_ins[inner, id(value)] = (data, value)
        return found[0]

    def read_in_its_place(self, inner: codec.Codec, value: Any) -> Any:
        """Passes the value that is due, and reads another, which must last for the call."""
        self.pass_item()
        self.leave()
        self.descend(self.stand_ins.setdefault(id(value), (value,)), (value,), tokens.Token.END_DOCUMENT)
        made = inner.read(self)
        self.ascend()
        self.enter()
        return made

    # References

    def _number_due(self) -> int:
        item = None if self.links is None or self.is_at_key() else self.item_due()
        return self.links.numbers.get(id(item), 0) if type(item) is dict or type(item) is list else 0

    def try_begin_definition(self) -> int:
        number = self._number_due()
        if number == 0 or call_state.graph_of(self).read.place_of(number):
            return 0
        self.homes[number] = (self.place(), self.depth)
        return number

    def try_read_reference(self) -> int:
        number = self._number_due()
        graph = call_state.graph_of(self)
        if not graph.read.place_of(number) and number not in graph.nodes:
            return 0
        if self.homes.get(number) == (self.place(), self.depth):
            return 0
        self.pass_item()
        return number


class NullAsNanDecoder(PlainDecoder):
    """With `nan_as_null`."""

    def read_plain(self, kinds: int) -> Any:
        if kinds & (tokens.Kind.FLOAT | tokens.Kind.NONE) == tokens.Kind.FLOAT and self.try_read_null():
            return float("nan")
        return PlainDecoder.read_plain(self, kinds)


class Links:
    """Turns the first way into the second, and numbers the containers that are shared."""

    def __init__(self) -> None:
        self.numbers: dict[int, int] = {}
        # The definitions in what was written for the instances among the data.
        self.written: dict[str, Any] = {}
        self._copies: dict[int, tuple[Any, Any]] = {}

    def share(self, container: Any) -> Any:
        """Notes that a container may be met again."""
        self.numbers.setdefault(id(container), len(self.numbers) + 1)
        return container

    def resolve(self, data: Any, defined: dict[str, Any]) -> Any:
        """A copy of the dicts and lists of some data, with each use of a reference replaced by its definition."""
        root = [data]
        waiting: list[tuple[Any, Any]] = [(root, 0)]
        while waiting:
            parent, step = waiting.pop()
            item = parent[step]
            if type(item) is not dict and type(item) is not list:
                continue
            if id(item) in self._copies:
                parent[step] = self.share(self._copies[id(item)][0])
                continue
            if type(item) is dict and next(iter(item), None) == "$ref":
                parent[step] = self._target(item, defined)
                continue
            copy = parent[step] = self._copy(item, defined)
            if type(copy) is dict or type(copy) is list:
                waiting += [(copy, step) for step in reversed(copy if type(copy) is dict else range(len(copy)))]
        return root[0]

    def _target(self, use: dict[Any, Any], defined: dict[str, Any]) -> Any:
        if len(use) > 1:
            raise errors.SerializationError("a map with $ref can have no other member")
        if _name(use["$ref"]) not in defined:
            raise errors.SerializationError(f"the reference {messages.quote(use['$ref'])} has no definition before it")
        return self.share(defined[use["$ref"]])

    def _copy(self, item: Any, defined: dict[str, Any]) -> Any:
        copy = item.copy()
        if type(item) is dict and next(iter(item), None) == "$id":
            name = _name(copy.pop("$id"))
            if copy.keys() == {"$values"}:
                copy = copy["$values"].copy() if type(copy["$values"]) in (list, dict) else copy["$values"]
            if name in defined and defined is not self.written:
                raise errors.SerializationError(f"the id {messages.quote(name)} is defined twice")
            defined[name] = copy
        self._copies[id(item)] = (copy, item)
        return copy


def _name(given: Any) -> str:
    if type(given) is not str:
        raise errors.SerializationError(f"the id of a reference is a string, not {messages.describe_token(given)}")
    return given
