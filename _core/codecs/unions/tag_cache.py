"""The short way to a type whose tag has been met before under `Any`. It makes no str, and reads nothing twice."""

from __future__ import annotations

from typing import Any

from shapeshift._core.codecs.unions import subclasses, tag_routes
from shapeshift._core.primitives import members
from shapeshift._core.wire import decoder as decoding

_UNSURE = tag_routes.UNSURE


class TagCache:
    """These tags as they stood when it was made."""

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
