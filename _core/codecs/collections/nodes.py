"""`Value`, which loses nothing of a document."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.call import call_state, definitions
from shapeshift._core.codecs.collections import keys
from shapeshift._core.codecs.collections.ordering import Ordering
from shapeshift._core.value import Link, Number, Value
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved

_TAGS = ("$id", reserved.TYPE, reserved.WRAPPED_TYPE)
_Value = Value
_new = object.__new__
# A value holds its id apart from its keys, so such a key is data. Type metadata stays among its keys.
_REFERENCE_STEMS = ("id", "ref", "values")


def _node(kind: str, data: Any) -> Any:
    node = _new(_Value)
    node.kind = kind
    node.data = data
    node._link = None
    return node


class ValueCodec(codec.Codec):
    """Values token for token. Ids are the exception: a document numbers its references afresh.

    `plain` writes what another format's extension stands for. `shared` writes a node that has identity.
    """

    plain: codec.Codec
    shared: codec.Codec

    def __init__(self, slot_for: Callable[[Any], codec.Codec], reads_parts: bool) -> None:
        super().__init__("Value")
        self.reads_parts = reads_parts
        self.slot_for = slot_for
        self.ordering: Ordering | None = None
        self.plain = self.shared = codec.Codec(self.label)

    def read(self, decoder: decoding.Decoder) -> Any:
        graph = call_state.graph_of(decoder)
        if graph is None or graph.unread is not None:
            return self.read_node(decoder, None)
        # The definitions that it refers to are read in turn, since one may lead to the next without end.
        unread = graph.unread = []
        try:
            node = self.read_node(decoder, None)
            for number in unread:
                if number not in graph.nodes:
                    definitions.read_skipped(decoder, number, self)
        finally:
            graph.unread = None
        return node

    def read_node(self, decoder: decoding.Decoder, places: dict[Any, Any] | None) -> Any:
        """Reads a value. `places` gets each node with its marks, by its place and by its `id()`."""
        decoder.check_stack()
        decoder.next_token()
        outer = None if places is None else decoder.mark()
        number = 0
        graph = None if decoder.call is None else call_state.graph_of(decoder)
        if graph is not None:
            start = decoder.position
            number = decoder.try_read_reference()
            if number:
                node = self._read_reference(decoder, number, places is None)
                if places is not None:
                    places[None, id(node)] = (node, outer)
                return node
            number = decoder.try_begin_definition()
            if number:
                definitions.note_skipped(decoder, number, start)
                decoder.next_token()
            elif self.reads_parts and places is None and (end := definitions.try_open_parts(decoder)) is not None:
                node = self.read_node(decoder, None)
                definitions.close_parts(decoder, end)
                return node
        place = None if places is None else decoder.place()
        inner = None if places is None else decoder.mark()
        node = _node("null", None)
        if number and graph is not None:
            node._link = Link(graph, number)
            graph.nodes[number] = node
        step = None
        busy = False
        try:
            token = decoder.next_token()
            # A vector may be an extension too, such as a set. Hooks are offered each element, so they get the vector.
            extension = decoder.try_read_extension() if places is None else None
            if extension is not None:
                node.kind, node.data = "extension", extension
            elif token == tokens.Token.START_MAP and decoder.try_read_start_map():
                entries: dict[Any, Any] = {}
                census = None
                while not decoder.try_read_end_map():
                    decoder.check_count(len(entries) + 1)
                    key = self.read_node(decoder, None) if decoder.try_begin_native_key() else decoder.read_name()
                    if graph is not None and type(key) is str and key.lstrip("$") in _REFERENCE_STEMS:
                        key = reserved.unescape(key)
                    census = decoder.count_hash(key, census)
                    step, busy = key if type(key) is str else len(entries), True
                    if key in entries:
                        raise errors.SerializationError("duplicate key", code="duplicate")
                    entries[key] = self.read_node(decoder, places)
                    busy = False
                node.kind, node.data = "map", entries
            elif token == tokens.Token.START_VECTOR and decoder.try_read_start_vector():
                items: list[Any] = []
                while not decoder.try_read_end_vector():
                    decoder.check_count(len(items) + 1)
                    step, busy = len(items), True
                    items.append(self.read_node(decoder, places))
                    busy = False
                node.kind, node.data = "vector", tuple(items)
            else:
                node.kind, node.data = self._read_scalar(decoder)
        finally:
            if busy:
                errors.note_step(step)
        if places is not None:
            places[place] = (node, inner, decoder.mark())
            places[None, id(node)] = (node, outer)
        if number:
            decoder.end_definition()
        return node

    def _read_scalar(self, decoder: decoding.Decoder) -> tuple[str, Any]:
        extension = decoder.try_read_extension()
        if extension is not None:
            return "extension", extension
        token = decoder.next_token()
        if token == tokens.Token.NUMBER:
            return "number", decoder.read_dynamic_number()
        data = decoder.read_any()
        if data is None:
            return "null", None
        return "string" if type(data) is str else "boolean" if type(data) is bool else "binary", data

    def _read_reference(self, decoder: decoding.Decoder, number: int, must_resolve: bool) -> Any:
        graph = call_state.graph_of(decoder)
        # A hook may define the object yet, in a call of its own.
        if must_resolve and not graph.read.place_of(number) and number not in graph.nodes:
            definitions.require(graph, number)
            definitions.read_skipped(decoder, number, self) if graph.unread is None else graph.unread.append(number)
        node = _node("reference", number)
        node._link = Link(graph, number)
        return node

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not _Value:
            raise messages.wrong_type(self.label, value)
        link = value._link
        if link is None:
            return self.write_node(encoder, value)
        # If a declared slot has the same object, that is the one whose identity must be kept.
        entry = link.graph.read.find(link.number)
        if entry is not None:
            self.slot_for(entry.slot.shape).write_to(encoder, entry.value)
            return 0
        if link.number not in link.graph.nodes:
            raise errors.SerializationError(f"the reference {link.number} has no definition")
        return self.shared.write(encoder, link.graph.nodes[link.number])

    def write_node(self, encoder: encoding.Encoder, node: Any) -> int:
        """Writes a value's own data."""
        encoder.check_stack()
        kind: str = node.kind
        data = node.data
        step = None
        busy = False
        try:
            if kind == "map":
                entries = dict(data)
                encoder.check_count(len(entries))
                encoder.write_start_map(len(entries))
                for key, item in list(entries.items()) if self.ordering is None else self._sorted(encoder, node):
                    step, busy = key, True
                    self._write_key(encoder, key, entries)
                    self.write(encoder, item)
                busy = False
                return encoder.write_end_map()
            if kind == "vector":
                encoder.check_count(len(data))
                encoder.write_start_vector(len(data))
                for index, item in enumerate(data):
                    step, busy = index, True
                    self.write(encoder, item)
                busy = False
                return encoder.write_end_vector()
        finally:
            if busy:
                errors.note_step(step, node)
        if kind == "number":
            return encoder.write_dynamic_number(data)
        if kind == "binary":
            # In a text format it reads back as a string.
            encoder.conversions += 1
            return encoder.write_binary(data)
        if kind == "extension" and encoder.try_write_extension(data):
            return 0
        if kind == "extension" and data.portable and type(data.plain).__name__ in ("int", "Decimal"):
            return encoder.write_dynamic_number(Number(data.plain))
        if not encoder.try_write_scalar(data, tokens.Kind.SCALAR & ~tokens.Kind.NUMERIC):
            if kind == "extension" and not data.portable:
                raise errors.SerializationError(f"only {data.format_name} can hold this {type(data.plain).__name__}")
            self.plain.write(encoder, node.plain())
        return 0

    def _sorted(self, encoder: encoding.Encoder, node: Any) -> Any:
        assert self.ordering is not None
        pairs = list(node.data.items())
        # A tag is among its keys, and stays first.
        names = [None if type(key) is not str else f"{int(key not in _TAGS)}{key}" for key, _ in pairs]
        return [pairs[index] for index in self.ordering.order(encoder, node, [key for key, _ in pairs], names)]

    def _write_key(self, encoder: encoding.Encoder, key: Any, entries: dict[Any, Any]) -> int:
        if type(key) is str:
            escapes = call_state.graph_of(encoder) is not None and key.lstrip("$") in _REFERENCE_STEMS
            return encoder.write_name(reserved.escape(key) if escapes else key)
        if encoder.native_keys or encoder.takes_any_keys:
            return self.write(encoder, key)
        try:
            name = keys.KeyEncoder(encoder).spell(self, key)
        except keys.NotScalarError:
            raise errors.SerializationError(f"this format cannot have a {key.kind} for a key") from None
        if name in entries:
            raise errors.SerializationError("two keys are written as the same text")
        entries[name] = None
        encoder.conversions += 1
        return encoder.write_name(name)


class NodeCodec(codec.Codec):
    """Writes a `Value`'s own data, once references have dealt with its identity."""

    def __init__(self, values: ValueCodec) -> None:
        super().__init__(values.label)
        self.values = values

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return self.values.write_node(encoder, value)
