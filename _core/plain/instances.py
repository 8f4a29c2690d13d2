"""Slots of `from_plain`, where an object may stand in place of plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.codecs import adapters
from shapeshift._core.codecs.unions import tag_routes
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.plain import copiers, reading, short_ways
from shapeshift._core.wire import codec, decoder as decoding, nodes

Outline = tuple[tuple[type, ...], tuple[tuple[str, str], ...], bool]
# A slot's copier, class codec and routes by tag, any of which may be None. Then the copiers of each class's members.
Ways = tuple[Any, Any, Any, tuple[Any, ...]]


class InstanceCodec(adapters.WrapperCodec):
    """An instance of the declared class is written and read again, which checks it and copies it.

    `outline` gives a contract's classes, the attribute and name of each of their members, and whether even a
    collection must be written to be read rightly. One that `keeps` instances leaves their checking to a later writing,
    and takes an iterator for a vector.
    """

    def __init__(
        self,
        inner: codec.Codec,
        outline: Callable[[Any], Outline],
        find_ways: Callable[[Any], Ways],
        as_it_is: type | None,
        keeps: bool,
    ) -> None:
        super().__init__(inner)
        self.outline, self.find_ways = outline, find_ways
        self.as_it_is, self.keeps = as_it_is, keeps
        self.classes: Any = None
        self.has_plain_keys = inner.has_plain_keys
        self.parts = None
        # The short ways are found at the first read, when every codec is complete.
        self.is_settled = False
        self.as_class: Any = None
        self.routes: Any = None
        self.copier: copiers.Copier | None = None
        self.member_copiers: tuple[Any, ...] = ()
        # The class that was last read by its attributes, and where each of those goes.
        self.last_outsider: Any = None
        self.places: Any = None

    def hashed_as(self, key: Any) -> Any:
        return self.inner.hashed_as(key)

    def read(self, decoder: decoding.Decoder) -> Any:
        if not isinstance(decoder, reading.PlainDecoder):
            return self.inner.read(decoder)
        source: reading.PlainDecoder = decoder
        item = source.next_item()
        if source.call is None and (made := self._read_shortly(source, item)) is not NotImplemented:
            return made
        if type(item) is dict or type(item) is list or type(item) is self.as_it_is or item is NotImplemented:
            return self.inner.read(decoder)
        if nodes.plain_token(item) >= 0 and type(item) is not tuple:
            return self.inner.read(decoder)
        return self._read_other(source, item)

    def _read_shortly(self, source: reading.PlainDecoder, item: Any) -> Any:
        if not self.is_settled:
            self.copier, self.as_class, self.routes, self.member_copiers = self.find_ways(self)
            self.is_settled = True
        if self.copier is not None:
            if (made := self.copier.copy(source, item, source.depth)) is not NotImplemented:
                source.pass_item()
            return made
        if type(item) is self.last_outsider:
            return short_ways.from_attributes(source, self.as_class, self.member_copiers[0], item, self.places)
        if self.as_class is not None and type(item) is dict:
            return short_ways.from_entries(source, self.as_class, self.member_copiers[0], item, None)
        if self.routes is None or not self.routes.is_current or type(item) is not dict:
            return NotImplemented
        index: int = source.look_for_tag(self.routes.name, self.routes.tags)
        if index < 0:
            return NotImplemented
        route: tag_routes.Route = self.routes.routes[index]
        tag_name = self.routes.name.names[0] if route.own < 0 else None
        return short_ways.from_entries(source, route.codec, self.member_copiers[index], item, tag_name)

    def _note_outsider(self, item: Any) -> None:
        # What a proxy is depends on what it stands for.
        if self.as_class is not None and item.__class__ is type(item) and not isinstance(item, self.classes):
            places = tuple([(attribute, name, self.as_class.indexes.get(name)) for attribute, name in self.names])
            if not [place for place in places if "." in place[0] or place[2] is None]:
                self.places = places
                self.last_outsider = type(item)

    def _read_other(self, source: reading.PlainDecoder, item: Any) -> Any:
        if self.classes is None:
            classes, self.names, self.needs_writing = self.outline(self.contract)
            self.classes = classes
        if isinstance(item, nodes.Node):
            return self.inner.read(source)
        is_container = type(item) is tuple or reading.is_container(item)
        has_attributes = self.names and type(item) is not tuple and not isinstance(item, Mapping)
        if isinstance(item, self.classes) and (self.needs_writing or not is_container):
            if self.keeps or is_secret(type(item)):
                source.pass_item()
                return item
            try:
                data = source.written(self.inner, item)
            except errors.SerializationError as error:
                if isinstance(error, errors.LimitError) or not (is_container or source.reads_attributes):
                    raise
            else:
                return source.read_in_its_place(self.inner, data)
        if self.keeps and isinstance(item, Iterator):
            return source.read_in_its_place(self.inner, source.stand_in(None, item, list))
        if has_attributes and source.reads_attributes and not nodes.is_native(item):
            if source.call is None and type(item) is not self.last_outsider:
                self._note_outsider(item)
            return source.read_in_its_place(self.inner, source.stand_in(self, item, self._attributes_of))
        if has_attributes and not (is_container or source.reads_attributes) and hasattr(item, self.names[0][0]):
            found = type(item).__name__
            raise errors.SerializationError(
                f"expected {self.label}, found {found}; pass attributes=True to read it", code="type"
            )
        return self.inner.read(source)

    def _attributes_of(self, item: Any) -> dict[str, Any]:
        found = {}
        for attribute, name in self.names:
            try:
                found[name] = _attribute(item, attribute, name)
            except AttributeError:
                continue
            except Exception as error:
                messages.raise_from_user_code(error, f"{type(item).__name__}.{attribute}")
        if not found:
            raise messages.wrong_type(self.label, item)
        return found


class AsItIsCodec(codec.Codec):
    """Gives the object that is due itself, for a library that takes any. Other input is read by `inner`."""

    def __init__(self, inner: codec.Codec) -> None:
        super().__init__(inner.label)
        self.inner, self.contract = inner, inner.contract

    def read(self, decoder: decoding.Decoder) -> Any:
        if isinstance(decoder, reading.PlainDecoder):
            source: reading.PlainDecoder = decoder
            item = source.next_item()
            if item is not NotImplemented and not isinstance(item, nodes.Node):
                source.pass_item()
                return item
        return self.inner.read(decoder)


class FormatValueCodec(codec.Codec):
    """Instances of a class that only one format has, as they are."""

    def __init__(self, cls: type) -> None:
        super().__init__(cls.__name__)
        self.cls = cls

    def read(self, decoder: decoding.Decoder) -> Any:
        if isinstance(decoder, reading.PlainDecoder):
            source: reading.PlainDecoder = decoder
            if type(item := source.next_item()) is self.cls:
                source.pass_item()
                return item
        raise decoder.mismatch(self.label)

    def write(self, encoder: Any, value: Any) -> int:
        if type(value) is not self.cls:
            raise messages.wrong_type(self.label, value)
        return encoder.add(value)  # type: ignore[no-any-return]


class ObjectsCodec(adapters.WrapperCodec):
    """Plain data is read by `inner`, and so is any container if it `takes_containers`. `others` reads the rest."""

    def __init__(self, inner: codec.Codec, others: codec.Codec, takes_containers: bool) -> None:
        super().__init__(inner)
        self.others, self.takes_containers = others, takes_containers
        self.parts = None

    def read(self, decoder: decoding.Decoder) -> Any:
        if isinstance(decoder, reading.PlainDecoder):
            source: reading.PlainDecoder = decoder
            item = source.next_item()
            is_plain = (nodes.plain_token(item) >= 0 and type(item) is not tuple) or item is NotImplemented
            if not (is_plain or isinstance(item, nodes.Node) or (self.takes_containers and reading.is_container(item))):
                return self.others.read(decoder)
        return self.inner.read(decoder)


def _attribute(item: Any, attribute: str, name: str) -> Any:
    """A member, by its attribute or else by its name. That of a flattened class may be on either object."""
    outer, _, inner = attribute.partition(".")
    if inner and hasattr(item, outer):
        part = getattr(item, outer)
        return _attribute(SimpleNamespace(**part) if type(part) is dict else part, inner, name)
    if inner:
        return _attribute(item, inner, name)
    try:
        return getattr(item, attribute)
    except AttributeError:
        if name == attribute:
            raise
    return getattr(item, name)
