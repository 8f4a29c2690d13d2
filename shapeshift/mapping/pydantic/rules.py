"""Chooses the rule for each node."""

from __future__ import annotations

from typing import Any

from shapeshift._core.codecs.handover import HandedCodec, SwitchCodec
from shapeshift._core.codecs.values.scalars import OptionalCodec
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.plain.instances import AsItIsCodec, ObjectsCodec
from shapeshift._core.tokens import Token
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping.classes import classes as class_rules
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.pydantic import calls, classes, differences, inputs, nodes, parts, unions, values, writers
from shapeshift.mapping.pydantic.nodes import Node, Schema
from shapeshift.mapping.pydantic.outside import outside_a_class as outside_a_class
from shapeshift.mapping.pydantic.parts import Part, Stage
from shapeshift.mapping.shapes import ANY, Shape, UnmappableError
from shapeshift.mapping.values import constraints


def exact(work: Inspection, shape: Shape) -> Codec:
    """The codec for instances of exactly one class that pydantic validates."""
    part = parts.part_of(work, shape)
    if shape.has(Part) and part.schema.class_node(part.node) is None:
        raise UnmappableError(f"{shape.label} has a validator or a serializer here, so it cannot hold a tag")
    codec = class_rules.rule(work, shape, lambda: classes.describe(work, shape))
    assert codec is not None
    return codec


def slot(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    """In plain data, pydantic judges any object that stands where it has a type."""
    part = parts.part_of(work, shape)
    if work.serializer.format_name != "plain" or part.stage is not Stage.VALUE or part.kind == "any":
        return codec
    serializer: Any = work.serializer
    keywords = {"from_attributes": True} if serializer.attributes else {}
    others = inputs.handed(work, shape, part, codec, AsItIsCodec(work.content(ANY)), **keywords)
    return ObjectsCodec(codec, others, differences.is_spelled_otherwise(work, shape))


def beside_none(union: Codec, inner: Codec) -> Codec:
    """For an optional type whose own value may be null, and so has a tag. pydantic judges all that has none."""
    return HandedCodec(SwitchCodec({Token.START_MAP: union}, OptionalCodec(inner)), None, union)


def content(work: Inspection, shape: Shape, ours: inputs.Ours) -> Codec:
    """The codec of a type that is marked with its part. `ours` maps a type by the shared rules."""
    part = parts.part_of(work, shape)
    if "ref" in part.node and part.kind != "enum" and part.schema.class_node(part.node) is None:
        return work.recursive(shape, lambda: _content(work, shape, part, ours))
    return _content(work, shape, part, ours)


def _content(work: Inspection, shape: Shape, part: Part, ours: inputs.Ours) -> Codec:
    is_ours = differences.is_ours(work, shape, part) and not nodes.has_users_serializer(part.node)
    if part.stage is not Stage.VALUE:
        is_union = part.kind in parts.UNIONS and not is_ours and "serialization" not in part.node
        return unions.rule(work, shape, part) if is_union else inputs.rule(work, shape, part, ours)
    if is_ours:
        return _converted(work, shape, part, inputs.own_codec(work, shape, part, ours))
    if part.schema.class_node(part.node):
        return ours(shape)
    codec = _with_serializer(work, shape, part) if "serialization" in part.node else _compiled(work, shape, part)
    codec = codec or inputs.handed(work, shape, part, writers.writer(work, shape, part))
    notes = classes.notes_of(part.node)
    if not notes:
        return codec
    return described(HandedCodec(codec, None, codec), constraints.annotated(work, codec.contract, notes, []))


def _converted(work: Inspection, shape: Shape, part: Part, own: Codec) -> Codec:
    """A converter takes the place of the type's own node. What the member adds to that still applies."""
    layers = part.schema.layers(part.node)
    node = part.node
    if hasattr(shape.origin, "__get_pydantic_core_schema__") or layers[-1]["type"] in nodes.CLASSES:
        alone = Schema(calls.adapter(shape.bare().annotation, shape.label).core_schema)
        node = nodes.ANY_NODE
        for layer in reversed(layers[: max(len(layers) - len(alone.layers(alone.root)), 0)]):
            node = {key: value for key, value in layer.items() if key != "ref"} | {"schema": node}
    if not node.keys() - {"type", "metadata"}:
        return own
    call = calls.validator(part.schema, node, part.config, shape.label, "made")
    return work.rigid(HandedCodec(own, call, own), "a value that pydantic validates")


def _with_serializer(work: Inspection, shape: Shape, part: Part) -> Codec:
    """What a serializer writes is in pydantic's spelling, so that is how it is read."""
    writer = writers.writer(work, shape, part)
    is_ours_within = parts.collection_in(shape, part) or part.node["serialization"]["type"] == "any"
    is_theirs = nodes.has_users_serializer(part.node) and part.node["serialization"]["type"] != "any"
    if is_secret(shape.origin) and not is_theirs:
        return inputs.handed(work, shape, part, writer)
    if (is_theirs or not is_ours_within) and differences.is_spelled_otherwise(work, shape):
        return inputs.handed(work, shape, part, writer, inputs.plain(work))
    if part.kind in ("definition-ref", "definitions"):
        bare = part.at(part.schema.target(part.node))
    else:
        bare = part.at(_without_serializer(work, part.node))
    if bare.kind in (*nodes.SEE_INPUT, "lax-or-strict"):
        return inputs.handed(work, shape, part, writer)
    return HandedCodec(work.content(parts.joined(work, shape, bare)), None, writer)


def _without_serializer(work: Inspection, node: Node) -> Node:
    """The same object for each node, since a part is known by that."""
    bare = {key: value for key, value in node.items() if key != "serialization"}
    return work.notes.setdefault(("bare", id(node)), (bare, node))[0]  # type: ignore[no-any-return]


def _compiled(work: Inspection, shape: Shape, part: Part) -> Codec | None:
    """The codec of a node that we read ourselves, or None."""
    node = part.node
    if (bare := values.as_plain_data(work, shape)) is not None:
        quick = work.content(bare)
        return values.ours_first(work, shape, part, quick, quick)
    if part.kind in (*parts.LEAVES, "enum", "literal"):
        return values.leaf(work, shape, part)
    if part.kind in parts.UNIONS:
        return unions.rule(work, shape, part)
    if (own := inputs.arbitrary(work, shape, part)) is not None:
        return own
    if not nodes.is_known(node):
        return None
    if part.kind == "any":
        writer = writers.untyped(work, part)
        return writer if work.serializer.format_name != "plain" else HandedCodec(inputs.plain(work), None, writer)
    if part.kind == "nullable":
        return work.content(parts.optional(work, shape, part))
    if part.kind in parts.COLLECTIONS:
        return values.collection(work, shape, part)
    if part.kind == "json-or-python" and not parts.reads_objects(work):
        reader = work.content(parts.joined(work, shape, part.at(node["json_schema"])))
        return HandedCodec(reader, None, writers.writer(work, shape, part))
    if part.kind == "function-after" and not (nodes.takes_info(node) or nodes.signals(node)):
        inner = work.content(parts.joined(work, shape, part.at(node["schema"], is_changed=True)))
        call = calls.of_function(node["function"]["function"], shape.label)
        codec = HandedCodec(inner, call, inner, writers.forgiving(work, shape, part))
        return work.rigid(codec, "a value with a validator")
    return None
