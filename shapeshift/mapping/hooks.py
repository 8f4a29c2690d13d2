"""Slots of a serializer that has hooks."""

from typing import cast

from shapeshift._core.codecs.collections.nodes import ValueCodec
from shapeshift._core.codecs.hooks import HookCodec, Hooks, UnmappedCodec
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import TypeMode
from shapeshift.contracts import UndocumentedContract
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import ANY, Shape


def hooked(work: Inspection, shape: Shape, content: Codec) -> Codec:
    """A slot's codec with the hooks in front of it."""
    serializer = work.serializer
    hooks = Hooks(serializer.on_serialize, serializer.on_deserialize, serializer._codec_for)
    hooks.escapes_keys = work.mapper.escapes_keys
    hooks.writes_tags = serializer.type_mode is not TypeMode.NONE
    hooks.tags_declared_class = serializer.type_mode is TypeMode.AGGRESSIVE
    codec = HookCodec(hooks, shape.annotation, content)

    def complete() -> None:
        codec.replacements = work.rigid(work.content(ANY), "a hook's replacement")
        codec.entries = work.rigid(work.slot(ANY), "a hook's replacement")
        codec.nodes = cast(ValueCodec, work.viewed(None).exact(Shape(Value)))

    work.later(complete)
    return codec


def unmapped(shape: Shape, why: str) -> Codec:
    """The codec of a type that only a hook can handle."""
    return described(UnmappedCodec(shape.label, why), UndocumentedContract(shape.annotation))
