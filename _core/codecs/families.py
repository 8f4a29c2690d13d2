"""Slots whose values may name their own type."""

from __future__ import annotations

from shapeshift._core import codec, errors, failures, lookahead, reserved, tokens
from shapeshift._core.codecs import objects
from shapeshift._core.codecs.records import PositionalCodec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core import decoder as decoding
    from shapeshift._core import encoder as encoding


class Variant:
    """One type that a slot can hold, with the tag that names it there. With no tag, it is written bare."""

    def __init__(self, tag: Any, shape: Any, content: codec.Codec) -> None:
        self.tag = tag
        self.shape = shape
        self.content = content
        self.as_map = None
        if isinstance(content, objects.ObjectCodec) and not isinstance(content, PositionalCodec):
            self.as_map = content

    def takes_tag_member(self) -> bool:
        """Whether the tag goes inside the value's own map, rather than in a wrapper."""
        return self.as_map is not None and reserved.TYPE not in self.as_map.indexes

    def read(self, decoder: decoding.Decoder, wrapped: bool) -> Any:
        """Reads a map whose tag has been found to name this type."""
        if not wrapped:
            if self.as_map is None:
                raise errors.SerializationError(f"{self.tag} is not written as a map, so it needs $t and $v, not $type")
            return self.as_map.read_tagged(decoder, reserved.TYPE)
        decoder.read_start_map()
        value = None
        expected = {reserved.WRAPPED_TYPE, reserved.WRAPPED_VALUE}
        while expected and not decoder.try_read_end_map():
            name = decoder.read_name()
            if name not in expected:
                break
            expected.remove(name)
            if name == reserved.WRAPPED_VALUE:
                value = self.content.read(decoder)
            else:
                decoder.skip()
        if expected or not decoder.try_read_end_map():
            raise errors.SerializationError("a wrapper has one $t, one $v and nothing else")
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        """Writes a value with the tag."""
        if self.tag is None:
            return self.content.write(encoder, value)
        if self.as_map is not None and self.takes_tag_member():
            return self.as_map.write_tagged(encoder, value, reserved.TYPE, self.tag)
        encoder.write_start_map(2)
        encoder.write_name(reserved.WRAPPED_TYPE)
        encoder.write_string(self.tag)
        encoder.write_name(reserved.WRAPPED_VALUE)
        self.content.write(encoder, value)
        return encoder.write_end_map()

    def write_to(self, encoder: encoding.Encoder, value: Any) -> None:
        """`write`, for callers that are not compiled."""
        self.write(encoder, value)


class TaggingCodec(codec.Codec):
    """Remembers the variants that a registry finds. The registry raises for a type that the slot does not admit."""

    def __init__(self, label: str, registry: Any) -> None:
        super().__init__(label)
        self.registry = registry
        self.reads_tags = True
        self.by_class: dict[type, Variant] = {}
        self.by_tag: dict[str, Variant] = {}

    def variant_of(self, cls: type) -> Variant:
        """How an instance of a class is written here."""
        variant = self.by_class.get(cls)
        if variant is None:
            variant = self.registry.remember(self.by_class, cls, self.registry.variant_of)
        return variant

    def variant_named(self, tag: Any) -> Variant:
        """The type that a payload names."""
        if type(tag) is not str:
            raise errors.SerializationError(f"expected the name of a type, found {failures.describe_token(tag)}")
        variant = self.by_tag.get(tag)
        if variant is None:
            variant = self.by_tag[tag] = self.registry.variant_named(tag)
        return variant


class FamilyCodec(TaggingCodec):
    """A class and its subclasses. `base` is the codec of the class itself, unless it is abstract."""

    base: codec.Codec | None

    def __init__(self, label: str, registry: Any, cls: type, reads_tags: bool, tags_base: bool) -> None:
        super().__init__(label, registry)
        self.cls = cls
        self.base = None
        self.reads_tags = reads_tags
        self.tags_base = tags_base

    def admits(self, tag: object) -> bool:
        """Whether a tag names one of this slot's classes."""
        return type(tag) is str and bool(self.registry.admits(tag))

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.reads_tags and decoder.next_token() == tokens.Token.START_MAP:
            tag, wrapped = lookahead.find_tag(decoder, reserved.TYPE, True)
            if tag is not None:
                if type(tag) is not str or tag not in self.by_tag:
                    decoder.resume_collection()
                    if self.base is not None and self.registry.is_data(tag, wrapped):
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


class DynamicCodec(TaggingCodec):
    """`Any`, where some option gives it more to do than `AnyCodec` does."""

    lists: codec.Codec
    dicts: codec.Codec

    def __init__(self, registry: Any, reads_tags: bool) -> None:
        super().__init__("a value", registry)
        self.reads_tags = reads_tags
        self.lists = self.dicts = codec.Codec(self.label)
        # A dict with keys that are not strings, where those would not come back as they are.
        self.keyed_dicts: Variant | None = None

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.check_stack()
        token = decoder.next_token()
        if token == tokens.Token.START_VECTOR:
            return self.lists.read(decoder)
        if token != tokens.Token.START_MAP:
            return decoder.read_any()
        if self.reads_tags:
            tag, wrapped = lookahead.find_tag(decoder, reserved.TYPE, True)
            if tag is not None:
                decoder.resume_collection()
                return self.variant_named(tag).read(decoder, wrapped)
        return self.dicts.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if encoder.try_write_scalar(value, self.scalars):
            return 0
        encoder.check_stack()
        if type(value) is dict and self.keyed_dicts is not None and not encoder.has_text_keys(value):
            return self.keyed_dicts.write(encoder, value)
        variant = self.variant_of(type(value))
        if variant.tag is None and type(value) is not list and type(value) is not dict:
            encoder.conversions += 1
        return variant.write(encoder, value)
