"""Slots whose values may name their own type."""

from __future__ import annotations

from shapeshift._core import errors, messages, tokens
from shapeshift._core.codecs.classes import classes, positional
from shapeshift._core.codecs.unions import tag_routes
from shapeshift._core.wire import codec, navigation, reserved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from shapeshift._core.wire import decoder as decoding, encoder as encoding

    class VariantFinder(Protocol):
        """Works out which type a class or a tag stands for in one slot. It raises for one that is not admitted."""

        def remember(self, cache: dict[type, Any], cls: type, find: Callable[[type], Any]) -> Any: ...
        def variant_of(self, cls: type) -> Variant: ...
        def variant_named(self, tag: str) -> Variant: ...

    class SubclassFinder(VariantFinder, Protocol):
        def admits(self, tag: str) -> bool: ...
        def is_data(self, tag: object, wrapped: bool) -> bool: ...


_TYPE, _WRAPPED_TYPE, _WRAPPED_VALUE = reserved.TYPE, reserved.WRAPPED_TYPE, reserved.WRAPPED_VALUE
_UNTAGGED, _UNSURE = tag_routes.UNTAGGED, tag_routes.UNSURE


class Variant:
    """One type that a slot can hold, with the tag that names it there. With no tag, it is written bare."""

    def __init__(self, tag: Any, shape: Any, content: codec.Codec) -> None:
        self.tag = tag
        self.shape = shape
        self.content: codec.Codec = content
        self.as_map = None
        if isinstance(content, classes.ClassCodec) and not isinstance(content, positional.PositionalCodec):
            self.as_map = content
        # In a union with a tag member: that member's name, unless the class writes it by itself.
        self.tag_name: str | None = None

    def takes_tag_member(self) -> bool:
        """Whether the tag goes inside the value's own map, rather than in a wrapper."""
        return self.as_map is not None and _TYPE not in self.as_map.indexes

    def read(self, decoder: decoding.Decoder, wrapped: bool) -> Any:
        """Reads a map whose tag has been found to name this type."""
        if not wrapped:
            if self.as_map is None:
                raise errors.SerializationError(f"{self.tag} is not written as a map, so it needs $t and $v, not $type")
            return self.as_map.read_tagged(decoder, _TYPE)
        decoder.read_start_map()
        return self.read_wrapped(decoder, False)

    def read_wrapped(self, decoder: decoding.Decoder, has_tag: bool) -> Any:
        """Reads the rest of a wrapper that is open."""
        value = None
        has_value = False
        while not (has_tag and has_value) and not decoder.try_read_end_map():
            name: str = decoder.read_name()
            if name == _WRAPPED_TYPE and not has_tag:
                has_tag = True
                decoder.skip()
            elif name == _WRAPPED_VALUE and not has_value:
                has_value = True
                value = self.content.read(decoder)
            else:
                break
        if not (has_tag and has_value and decoder.try_read_end_map()):
            raise errors.SerializationError("a wrapper has one $t, one $v and nothing else")
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        """Writes a value with the tag."""
        if self.tag is None:
            return self.content.write(encoder, value)
        if self.as_map is not None and self.takes_tag_member():
            return self.as_map.write_tagged(encoder, value, _TYPE, self.tag)
        encoder.write_start_map(2)
        encoder.write_name(_WRAPPED_TYPE)
        encoder.write_string(self.tag)
        encoder.write_name(_WRAPPED_VALUE)
        self.content.write(encoder, value)
        return encoder.write_end_map()

    def write_to(self, encoder: encoding.Encoder, value: Any) -> None:
        """`write`, for callers that are not compiled."""
        self.write(encoder, value)


class TaggingCodec(codec.Codec):
    """Remembers the variants that have been found."""

    def __init__(self, label: str, finder: VariantFinder) -> None:
        super().__init__(label)
        self.finder = finder
        self.reads_tags = True
        self.by_class: dict[type, Variant] = {}
        self.by_tag: dict[str, Variant] = {}
        self.routes: tag_routes.TagRoutes | None = None

    def forget_names(self) -> None:
        """For when a name has come to stand for another class."""
        self.by_tag.clear()
        if self.routes is not None:
            self.routes.is_current = False

    def variant_of(self, cls: type) -> Variant:
        """How an instance of a class is written here."""
        variant = self.by_class.get(cls)
        if variant is None:
            variant = self.finder.remember(self.by_class, cls, self.finder.variant_of)
        return variant

    def variant_named(self, tag: Any) -> Variant:
        """The type that a payload names."""
        if type(tag) is not str:
            raise errors.SerializationError(
                f"expected the name of a type, found {messages.describe_token(tag)}", code="tag"
            )
        variant = self.by_tag.get(tag)
        if variant is None:
            variant = self.by_tag[tag] = self.finder.variant_named(tag)
        return variant


class SubclassCodec(TaggingCodec):
    """A class and its subclasses. `base` is the codec of the class itself, unless it is abstract."""

    base: codec.Codec | None
    finder: SubclassFinder

    def __init__(self, label: str, finder: SubclassFinder, cls: type, reads_tags: bool, tags_base: bool) -> None:
        super().__init__(label, finder)
        self.cls = cls
        self.base = None
        self.reads_tags = reads_tags
        self.tags_base = tags_base

    def admits(self, tag: object) -> bool:
        """Whether a tag names one of this slot's classes."""
        return type(tag) is str and bool(self.finder.admits(tag))

    def read(self, decoder: decoding.Decoder) -> Any:
        value = _UNSURE if self.routes is None else self.routes.read(decoder)
        if value is not _UNSURE and value is not _UNTAGGED:
            return value
        if value is _UNSURE and self.reads_tags and decoder.next_token() == tokens.Token.START_MAP:
            tag, wrapped = navigation.find_tag(decoder, _TYPE, True)
            if tag is not None:
                is_new = type(tag) is not str or tag not in self.by_tag
                if is_new and self.base is not None and self.finder.is_data(tag, wrapped):
                    return self.base.read(decoder)
                return self.variant_named(tag).read(decoder, wrapped)
        if self.base is None:
            if decoder.next_token() != tokens.Token.START_MAP:
                raise decoder.mismatch(self.label)
            remedy = "the value needs a $type" if self.reads_tags else "declare a concrete class"
            raise errors.SerializationError(f"{self.label} is abstract, so {remedy}")
        return self.base.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.cls and not self.tags_base and self.base is not None:
            return self.base.write(encoder, value)
        return self.variant_of(type(value)).write(encoder, value)
