"""`Any`, where an option gives it more to do than reading plain data."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import tokens
from shapeshift._core.codecs.unions import subclasses, tag_routes
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, navigation, reserved

_TYPE, _UNSURE = reserved.TYPE, tag_routes.UNSURE


class TaggingAnyCodec(subclasses.TaggingCodec):
    """`Any`, where some option gives it more to do than `AnyCodec` does."""

    lists: codec.Codec
    dicts: codec.Codec

    def __init__(
        self, finder: subclasses.VariantFinder, reads_tags: bool, encode_name: Callable[[str], bytes | None]
    ) -> None:
        super().__init__("a value", finder)
        self.tag_keys = tuple([members.NameTable([key], [encode_name(key)]) for key in (_TYPE, reserved.WRAPPED_TYPE)])
        self.met: TagCache | None = None
        self.reads_tags = reads_tags
        self.reads_plainly = False
        # The classes that have another tag if one attribute is set, each with that attribute and that tag.
        self.settings: dict[type, tuple[str, str]] = {}
        self.lists = self.dicts = codec.Codec(self.label)
        # A dict with keys that are not strings, where those would not come back as they are.
        self.keyed_dicts: subclasses.Variant | None = None

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.reads_plainly:
            return decoder.read_any()
        decoder.check_stack()
        token = decoder.next_token()
        if token == tokens.Token.START_VECTOR:
            make = decoder.vector_maker()
            return self.lists.read(decoder) if make is None else make(self.lists.read(decoder))
        if token != tokens.Token.START_MAP:
            return decoder.read_any()
        if self.reads_tags:
            # Another thread may replace it meanwhile.
            met = self.met
            value = _UNSURE if met is None else met.read(decoder)
            if value is not _UNSURE:
                return value
            tag, wrapped = navigation.find_tag(decoder, _TYPE, True)
            if tag is not None:
                if type(tag) is str and tag in self.by_tag and (met is None or met.count != len(self.by_tag)):
                    self.met = TagCache(self.by_tag.copy(), *self.tag_keys)
                return self.variant_named(tag).read(decoder, wrapped)
        return self.dicts.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if encoder.try_write_scalar(value, self.scalars):
            return 0
        encoder.check_stack()
        if type(value) is dict and self.keyed_dicts is not None and not encoder.has_text_keys(value):
            return self.keyed_dicts.write(encoder, value)
        if self.settings and type(value) in self.settings:
            attribute, tag = self.settings[type(value)]
            if getattr(value, attribute) is not None:
                variant = self.variant_named(tag)
                return variant.write(encoder, value)
        variant = self.variant_of(type(value))
        if variant.tag is None and type(value) is not list and type(value) is not dict:
            encoder.conversions += 1
        return variant.write(encoder, value)


class TagCache:
    """The short way to a type whose tag had been met when this was made. It makes no str, and reads nothing twice."""

    def __init__(
        self, by_tag: dict[str, subclasses.Variant], type_key: members.NameTable, wrapper_key: members.NameTable
    ) -> None:
        self.count = len(by_tag)
        states = {tag: variant for tag, variant in by_tag.items() if variant.as_map and variant.as_map.plan.is_state}
        self.type_key, self.wrapper_key = type_key, wrapper_key
        self.state_tags, self.states = members.NameTable(states, [None] * len(states)), tuple(states.values())
        self.tags, self.variants = members.NameTable(by_tag, [None] * len(by_tag)), tuple(by_tag.values())

    def read(self, decoder: decoding.Decoder) -> Any:
        """A whole state or a wrapped value, if its tag comes first. Or else UNSURE, with nothing moved."""
        index = decoder.try_open_at_tag(self.type_key, self.state_tags) if self.states else -1
        if index >= 0:
            variant: Any = self.states[index]
            return variant.as_map.read_after_tag(decoder, self.type_key, -1, None)
        index = decoder.try_open_at_tag(self.wrapper_key, self.tags)
        if index < 0:
            return _UNSURE
        variant = self.variants[index]
        return variant.read_wrapped(decoder, True)
