"""Reading a value for pydantic to validate. Our names, converters and forms become its own on the way."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from shapeshift._core.codecs.handover import (
    Chain,
    HandedCodec,
    LibraryCall,
    OursFirstCodec,
    SwitchCodec,
    with_exact_offset,
)
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.plain.instances import AsItIsCodec, ObjectsCodec
from shapeshift._core.tokens import Token
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping.collections import containers
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.introspection import library_name
from shapeshift.mapping.pydantic import calls, differences, nodes, parts, recognition, settings
from shapeshift.mapping.pydantic.parts import Part, Stage
from shapeshift.mapping.shapes import ANY, ELLIPSIS, Shape, UnmappableError

_MADE_FROM_TEXT = ("pathlib.", "ipaddress.", "fractions.")
Ours = Callable[[Shape], Codec]


def plain(work: Inspection) -> Codec:
    """What reads data that needs no change."""
    untyped = work.content(ANY)
    is_direct = work.serializer.format_name == "plain" and untyped.kinds
    return AsItIsCodec(untyped) if is_direct else untyped


def as_input(work: Inspection, shape: Shape, stage: Stage = Stage.INPUT) -> Shape:
    """The type that reads a value for pydantic."""
    if stage is Stage.INPUT and not differences.needs_translation(work, shape):
        return parts.plain()
    # A reference may lead here from anywhere, and a hook is shown each value.
    is_leaf = shape.has(Part) and _can_be_made(shape, parts.part_of(work, shape))
    is_seen = (work.mapper.tracks or work.mapper.hooked) and not is_leaf
    return parts.restaged(work, shape, Stage.MADE if is_seen else stage)


def call_for(work: Inspection, shape: Shape, part: Part, **keywords: Any) -> LibraryCall:
    """pydantic's validator for a part, in the mode of a serializer."""
    layers = part.schema.layers(part.node)
    if part.schema.class_node(part.node) and recognition.is_table(layers[-1]["cls"]):
        return calls.of_function(layers[-1]["cls"].model_validate, shape.label)
    if layers[-1]["type"] == "model" and not layers[-1].get("config", {}).get("strict"):
        layers += part.schema.layers(layers[-1]["schema"])
    sees_objects = any(layer["type"] in nodes.SEE_INPUT or layer.get("custom_init") for layer in layers)
    edits = settings.changes(work, part) if differences.is_spelled_otherwise(work, shape) else None
    mode = "python" if parts.reads_objects(work) else "objects" if sees_objects else "json"
    return calls.validator(part.schema, part.node, part.config, shape.label, mode, edits, **keywords)


def checked(work: Inspection, shape: Shape, call: LibraryCall) -> LibraryCall:
    """A validator, and then our own checks of all that it has built."""
    check = differences.checker(work, shape, saw_input=True)
    return call if check is None else chained(call, check)


def chained(*steps: Callable[[Any], Any]) -> LibraryCall:
    """Functions that raise our own errors, as one call."""
    call = LibraryCall(lambda error, _: error, None)
    call.of_value = Chain(steps)
    return call


def exact_offset(part: Part) -> Callable[[Any], Any]:
    """What makes a time or a datetime of our text, if its offset has seconds."""
    return functools.partial(with_exact_offset, parts.LEAVES[part.kind])


def handed(
    work: Inspection, shape: Shape, part: Part, writer: Codec, source: Codec | None = None, **keywords: Any
) -> Codec:
    """The codec of a type that pydantic reads."""
    source = source or work.content(as_input(work, shape))
    call = checked(work, shape, call_for(work, shape, part, **keywords))
    return work.rigid(HandedCodec(source, call, writer), "a value that pydantic validates")


def for_tokens(work: Inspection, by_token: dict[Token, Codec]) -> Codec:
    """Reads values of some tokens with their own codecs, and the rest as plain data."""
    if not by_token:
        return plain(work)
    return described(SwitchCodec(dict(by_token), plain(work)), next(iter(by_token.values())).contract)


def leaving_objects(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    """pydantic tells a tuple or a set from a list, so in plain data it gets one as it is, unless we must look in."""
    is_plain = work.serializer.format_name == "plain"
    return ObjectsCodec(codec, plain(work), differences.is_spelled_otherwise(work, shape)) if is_plain else codec


def or_plain(work: Inspection, typed: Codec) -> Codec:
    """Reads with a codec, and what that refuses as plain data."""
    return OursFirstCodec(typed, (None, None), False, plain(work), typed)


def own_codec(work: Inspection, shape: Shape, part: Part, ours: Ours) -> Codec:
    """The codec that a converter, or a mark of ours, gives a type."""
    if work.mapper.converters.find(shape) is not None:
        return ours(shape)
    own = parts.ours_alone(shape)
    return work.content(parts.shape_of(part).with_marks(*own.metadata) if part.kind in parts.LEAVES else own)


def arbitrary(work: Inspection, shape: Shape, part: Part) -> Codec | None:
    """Our codec for a class that pydantic knows nothing of, if we have one."""
    if part.kind != "is-instance" or not isinstance(part.node["cls"], type):
        return None
    own = parts.ours_alone(shape) if shape.origin is part.node["cls"] else Shape(part.node["cls"])
    key, finished = ("is mappable", own), work.mapper.finished
    if key not in finished:
        # Its members are mapped too late to be taken back, so it is tried apart. It may lead back here.
        finished[key] = True
        try:
            work.mapper.inspect(lambda apart: apart.content(own))
        except TypeError:
            finished[key] = False
    return work.content(own) if finished.get(key, True) else None


def rule(work: Inspection, shape: Shape, part: Part, ours: Ours) -> Codec:
    """The codec of a type at a stage before its value. A union's is not made here."""
    if part.stage is Stage.MADE and _can_be_made(shape, part):
        return or_plain(work, work.content(parts.restaged(work, shape, Stage.VALUE)))
    if nodes.has_users_serializer(part.node) and differences.is_spelled_otherwise(work, shape):
        return plain(work)
    if differences.is_ours(work, shape, part) and not nodes.has_users_serializer(part.node):
        return own_codec(work, shape, part, ours)
    if is_secret(shape.origin):
        stored = work.content(parts.ours_alone(shape).bare())
        is_binary = differences.is_spelled_otherwise(work, shape) and stored.contract.surrogate.type is bytes
        return or_plain(work, stored) if is_binary else for_tokens(work, {Token.START_MAP: stored})
    if "serialization" in part.node and parts.collection_in(shape, part) is None and not parts.spells_json(work):
        # It was written as JSON's types.
        return plain(work) if differences.shows_kinds(work) or part.schema.class_node(part.node) else _text(work, part)
    if (inner := part.schema.class_node(part.node)) is not None:
        is_made = part.stage is Stage.MADE and inner["type"] != "typed-dict"
        if is_made or differences.is_made_here(work, shape, part):
            made = work.content(parts.restaged(work, shape, Stage.VALUE))
            return (
                made
                if inner.get("root_model")
                else for_tokens(work, dict.fromkeys((Token.START_MAP, Token.START_VECTOR), made))
            )
        return ours(shape)
    if (collection := parts.collection_in(shape, part)) is not None:
        return leaving_objects(work, shape, _collection(work, shape, collection))
    if part.kind == "nullable":
        return work.content(parts.optional(work, shape, part))
    if (below := parts.inner_of(part)) is not None:
        has_objects = part.has_objects or part.kind in nodes.SEE_INPUT
        return work.content(parts.joined(work, shape, below.at(has_objects=has_objects)))
    if (own := arbitrary(work, shape, part)) is not None and not parts.reads_objects(work):
        return or_plain(work, own)
    return _leaf(work, shape, part)


def _can_be_made(shape: Shape, part: Part) -> bool:
    """Whether a single value is the same once pydantic has validated it twice, and no code of the program's runs."""
    is_leaf = part.kind in (*parts.LEAVES, "enum", "literal")
    is_instance = recognition.is_value_type(shape.origin) or library_name(shape.origin).startswith(_MADE_FROM_TEXT)
    return (is_leaf or is_instance) and not part.schema.runs_code(part.node)


def _text(work: Inspection, part: Part) -> Codec:
    is_text = calls.written_type(part.schema, part.node)[0] == "string" and not nodes.has_users_serializer(part.node)
    return or_plain(work, work.content(Shape(str))) if is_text else plain(work)


def _leaf(work: Inspection, shape: Shape, part: Part) -> Codec:
    if part.kind not in (*parts.LEAVES, "enum", "literal"):
        return plain(work) if differences.shows_kinds(work) or part.kind == "any" else _text(work, part)
    try:
        typed = work.tentatively(lambda: work.content(parts.shape_of(part)))
    except UnmappableError:
        return plain(work)
    if differences.is_spelled_otherwise(work, shape) or (part.kind == "float" and work.serializer.nan_as_null):
        return or_plain(work, typed)
    if part.kind == "complex":
        return for_tokens(work, {Token.START_VECTOR: typed})
    if differences.may_have_exact_offset(work, part):
        text = plain(work) if differences.shows_kinds(work) else or_plain(work, work.content(Shape(str)))
        return HandedCodec(text, chained(exact_offset(part)), text)
    if differences.shows_kinds(work):
        is_exact = part.kind == "decimal" and work.serializer.format_name != "plain"
        return for_tokens(work, {Token.NUMBER: typed}) if is_exact else plain(work)
    is_text = part.kind in ("date", "time", "datetime", "timedelta", "uuid")
    return or_plain(work, work.content(Shape(str)) if is_text else typed)


def _collection(work: Inspection, shape: Shape, part: Part) -> Codec:
    declared = parts.elements(work, shape, part.at(stage=Stage.VALUE))
    inner = [as_input(work, item, part.stage) for item in declared]
    if not parts.is_mapping(part):
        is_fixed = parts.is_fixed(part) and inner
        if len(inner) != 1 and not is_fixed:
            return plain(work)
        # What is made may be a key.
        origin = {"tuple": tuple, "frozenset": frozenset}.get(part.kind, list) if part.stage is Stage.MADE else list
        open_ended = Shape(origin, (inner[0], ELLIPSIS) if origin is tuple else (inner[0],)) if inner else ANY
        vector = work.exact(Shape(tuple, tuple(inner)) if is_fixed else open_ended)
        if is_fixed and part.stage is Stage.INPUT:
            vector = or_plain(work, HandedCodec(vector, calls.of_function(list, shape.label), vector))
        return for_tokens(work, {Token.START_VECTOR: vector})
    key = declared[0]
    key_node = parts.part_of(work, key).node if key.has(Part) else {}
    if key_node.get("type") == "any" or (
        key_node.get("type") == "str" and not differences.is_ours(work, key, parts.part_of(work, key))
    ):
        return for_tokens(
            work,
            {Token.START_MAP: work.exact(Shape(dict, (Shape(str) if key_node["type"] == "str" else ANY, inner[1])))},
        )
    # A key must be made to be hashed, unless it is only a name.
    made = work.exact(Shape(dict, (as_input(work, key, Stage.MADE), inner[1])))
    is_name = not work.encoder.native_keys and not differences.is_spelled_otherwise(work, key)
    if work.serializer.format_name == "plain":
        named = work.exact(Shape(dict, (parts.plain(), inner[1]), (containers.WITH_NATIVE_KEYS,)))
    else:
        named = work.exact(Shape(dict, (Shape(str), inner[1])))
    is_pairs = made.contract.keys == "pairs"
    return for_tokens(
        work,
        {Token.START_MAP: named if is_name or is_pairs else made, **({Token.START_VECTOR: made} if is_pairs else {})},
    )
