"""The short way from a map's tag to its class, which makes no str and reads nothing twice if the tag is first."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from shapeshift._core import tokens
from shapeshift._core.call import call_state
from shapeshift._core.codecs.classes import classes
from shapeshift._core.codecs.values.choices import ChoiceCodec
from shapeshift._core.primitives import members
from shapeshift._core.wire import decoder as decoding

UNTAGGED = _UNTAGGED = object()
UNSURE = _UNSURE = object()


class Route:
    """One tag's class. If the tag is one of its members, `own` is the index and `value` is what the tag stands for."""

    def __init__(self, name: str, tag: str, codec: classes.ClassCodec) -> None:
        self.codec = codec
        self.own = codec.indexes.get(name, -1)
        member: Any = codec.plan.members[self.own].codec if self.own >= 0 else None
        self.resumes = member is None or type(member) is ChoiceCodec
        self.value = member.value_named(tag) if type(member) is ChoiceCodec else None


class TagRoutes:
    """For one member's name, and tags that are strings."""

    def __init__(self, name: str, encoded_name: bytes | None, by_tag: Mapping[str, classes.ClassCodec]) -> None:
        self.name = members.NameTable([name], [encoded_name])
        self.tags = members.NameTable(by_tag, [None] * len(by_tag))
        self.routes = tuple([Route(name, tag, codec) for tag, codec in by_tag.items()])
        self.opens = all(route.resumes for route in self.routes)
        self.is_current = True

    def read(self, decoder: decoding.Decoder) -> Any:
        """The instance that is next. Or with nothing moved: UNTAGGED for a map with no metadata, or else UNSURE."""
        if not self.is_current or (decoder.call is not None and call_state.graph_of(decoder) is not None):
            return _UNSURE
        index = decoder.try_open_at_tag(self.name, self.tags) if self.opens else tokens.Found.OTHER
        if index >= 0:
            route: Route = self.routes[index]
            return route.codec.read_after_tag(decoder, self.name, route.own, route.value)
        index = decoder.look_for_tag(self.name, self.tags)
        if index < 0:
            return _UNTAGGED if index == tokens.Found.END else _UNSURE
        route = self.routes[index]
        return route.codec.read_tagged(decoder, self.name.names[0])
