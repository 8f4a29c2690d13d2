"""The values within a `Struct` that msgspec writes in its own way, in the two formats that it shares with us."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Callable
from typing import Any

from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.handover import HandedCodec, SwitchCodec
from shapeshift._core.codecs.values.text_values import SpelledCodec
from shapeshift._core.tokens import Token
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import DynamicContract
from shapeshift.mapping.collections import containers
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.introspection import library_name
from shapeshift.mapping.shapes import Shape, is_class


def rule(work: Inspection, shape: Shape, usual: Callable[[Shape], Codec]) -> Codec | None:
    """The codec of such a type, or None. What we wrote in our own way is still read."""
    serializer: Any = work.serializer
    name, is_json = library_name(shape.origin), serializer.format_name == "json"
    if not (is_json or serializer.format_name == "msgpack" or (serializer.format_name == "plain" and serializer.text)):
        return None
    if name in ("decimal.Decimal", "datetime.timedelta"):
        ours = usual(shape)
        text = SpelledCodec(shape.origin, sys.modules["msgspec"].to_builtins)
        return described(HandedCodec(ours, None, text), dataclasses.replace(ours.contract, native={}))
    if name == "msgspec.Raw" and serializer.format_name != "plain":
        return _raw(work, shape)
    if is_class(shape.origin) and shape.origin in containers.MAPPINGS and work.encoder.native_keys:
        pairs = usual(shape)
        if getattr(pairs.contract, "keys", None) == "pairs" and not work.mapper.tracks:
            native = usual(shape.with_marks(containers.WITH_NATIVE_KEYS))
            return HandedCodec(SwitchCodec({Token.START_VECTOR: pairs}, native), None, native)
        return pairs
    return None


def _raw(work: Inspection, shape: Shape) -> Codec:
    """A part of a document, in that document's format."""
    alone, cls = type(work.serializer)(limits=work.serializer.limits), shape.origin
    codec = SurrogateCodec(
        shape.label,
        work.exact(Shape(Value)),
        cls,
        lambda raw: alone.deserialize(bytes(raw), Value),
        lambda value: cls(alone.serialize(value, Value)),
        False,
    )
    return work.rigid(described(codec, DynamicContract(cls)), "a Raw")
