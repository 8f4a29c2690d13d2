"""The nodes of single values and of collections. We read the usual input, and pydantic has the last word."""

from __future__ import annotations

import enum
import re
from typing import Any, Union

from shapeshift._core.codecs.handover import HandedCodec, KindsFirstCodec, OursFirstCodec, SpanFirstCodec
from shapeshift._core.codecs.values.choices import ChoiceCodec
from shapeshift._core.codecs.values.constraints import Checks, ConstrainedCodec, ValidatedCodec, check_finite
from shapeshift._core.codecs.values.text_values import SpelledCodec
from shapeshift._core.tokens import Kind
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import PrimitiveContract
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.pydantic import calls, differences, inputs, nodes, parts, writers
from shapeshift.mapping.pydantic.parts import Part
from shapeshift.mapping.shapes import ELLIPSIS, NO_ITEMS, NONE, Shape, UnmappableError
from shapeshift.mapping.values import constraints, scalars
from shapeshift.marks import CONSTRAINT_KEYWORDS, Constraint

_BOUNDS = {"int": ("gt", "ge", "lt", "le"), "float": ("gt", "ge", "lt", "le"), "str": ("min_length", "max_length")}
# These do not change what becomes of input that we take.
_NEUTRAL = {"type", "ref", "metadata", "strict", "cls", "members", "sub_type", "expected", "coerce_numbers_to_str"}
# After these, a value need not meet the constraints that its input did.
_CHANGES = {"strip_whitespace", "to_lower", "to_upper", "now_op", "missing"}
_TIMES = ("date", "time", "datetime", "timedelta")


def _settings(part: Part) -> dict[str, Any]:
    """All that a leaf's node and its class demand of it."""
    prefix = "str_" if part.kind == "str" else "?"
    found = {key.removeprefix(prefix): value for key, value in part.config.items() if key.startswith(prefix)}
    found |= {key: value for key, value in part.node.items() if key not in _NEUTRAL}
    if part.kind in ("float", "decimal"):
        # A Decimal is finite unless it says not.
        allows = part.setting("allow_inf_nan")
        found["allow_inf_nan"] = None if allows in (None, part.kind == "float") else allows
    if found.get("microseconds_precision") == "truncate":
        del found["microseconds_precision"]
    return {
        key: value for key, value in found.items() if value is not None and not (value is False and key in _CHANGES)
    }


def _with_constraints(work: Inspection, codec: Codec, settings: dict[str, Any]) -> Codec:
    """Adds to a codec's contract what a schema can say."""
    said = {key: settings[key] for key in CONSTRAINT_KEYWORDS if key in settings}
    try:
        added = [Constraint(**said)] if said else []
    except (ValueError, TypeError, re.error):
        # pydantic's patterns are not always Python's.
        added = []
    return described(codec, constraints.annotated(work, codec.contract, {}, added)) if added else codec


def ours_first(work: Inspection, shape: Shape, part: Part, quick: Codec, writer: Codec, kind: Any = None) -> Codec:
    """Reads with our codec what that takes, which pydantic would read alike."""
    is_strict = part.setting("strict") or any(node.get("strict") for node in part.schema.walk(part.node, False))
    is_direct = differences.shows_kinds(work) and work.serializer.format_name != "plain" and not work.mapper.tracks
    if kind is None and 0 < quick.kinds <= Kind.SCALAR and is_direct and not work.serializer.nan_as_null:
        kind = KindsFirstCodec
    both = [
        inputs.checked(work, shape, inputs.call_for(work, shape, part, **given)) for given in ({}, {"strict": True})
    ]
    if kind is SpanFirstCodec and differences.may_have_exact_offset(work, part):
        # Its text does not come through the source.
        both = [inputs.chained(inputs.exact_offset(part), call) for call in both]
    source = work.content(inputs.as_input(work, shape))
    is_lenient = work.serializer.coerce and not is_strict
    forgive = writers.forgiving(work, shape, part)
    codec: Codec = (kind or OursFirstCodec)(quick, both, is_lenient, source, writer, forgive)
    return codec


def leaf(work: Inspection, shape: Shape, part: Part) -> Codec | None:
    """The codec of a node with no others in it, or None if we have none for its type."""
    bare = parts.shape_of(part)
    try:
        own = work.tentatively(lambda: work.content(bare))
    except UnmappableError:
        return None
    settings = _settings(part)
    if part.kind == "literal" and all(type(value) is str for value in bare.args) and not parts.reads_objects(work):
        return own
    bounds = {key: settings[key] for key in _BOUNDS.get(part.kind, ()) if type(settings.get(key)) in (int, float)}
    writer = _leaf_writer(work, shape, part, own)
    if bounds and bounds == settings and not parts.is_trusted(work, part):
        writer = ConstrainedCodec(writer, Checks(Constraint(**bounds)), False)
    elif (settings or part.kind == "decimal") and not parts.is_trusted(work, part) and _CHANGES.isdisjoint(settings):
        check = calls.validator(part.schema, part.node, part.config, shape.label, "made")
        writer = ValidatedCodec(writer, None, check if settings else check_finite)
    quick, kind = _quick_reader(work, part, bare, own) if bounds == settings else (None, None)
    if quick is None:
        codec = inputs.handed(
            work, shape, part, HandedCodec(writer, None, writer, writers.forgiving(work, shape, part))
        )
    else:
        quick = ConstrainedCodec(quick, Checks(Constraint(**bounds)), False) if bounds else quick
        codec = ours_first(work, shape, part, quick, writer, kind)
    return _with_constraints(work, codec, settings)


def _quick_reader(work: Inspection, part: Part, bare: Shape, own: Codec) -> tuple[Codec | None, Any]:
    """A codec that takes nothing which pydantic would refuse or read otherwise, and the kind that tries it."""
    if part.kind in parts.SCALARS:
        return own, None
    is_json = work.serializer.format_name == "json"
    if parts.reads_objects(work) and part.setting("strict"):
        return None, None
    if part.kind == "decimal":
        return ValidatedCodec(own, check_finite, None), None
    if not (is_json or work.serializer.format_name == "plain") or (
        work.serializer.enums == "name" and part.kind in ("enum", "literal")
    ):
        return own, None
    if part.kind in ("enum", "literal"):
        values = bare.args or tuple(bare.origin)
        is_plain = part.kind == "enum" or all(isinstance(v, str) or not isinstance(v, enum.Enum) for v in values)
        is_text = all(isinstance(getattr(value, "_value_", value), str) for value in values)
        return (own if type(own) is ChoiceCodec and is_plain else None), SpanFirstCodec if is_text and is_json else None
    if part.kind == "datetime" and work.mapper.keeps_types:
        return own, None
    if part.kind in ("date", "time", "datetime", "uuid") and is_json:
        return scalars.rule(work, bare), SpanFirstCodec
    return None, None


def _leaf_writer(work: Inspection, shape: Shape, part: Part, own: Codec) -> Codec:
    if not parts.spells_json(work):
        return own
    cls = parts.LEAVES.get(part.kind)
    if part.kind == "decimal":
        as_text = SpelledCodec(parts.LEAVES[part.kind], str)
        return described(as_text, PrimitiveContract(cls, "string", "decimal"))
    is_otherwise = part.kind in ("bytes", "timedelta", "complex")
    is_otherwise |= part.kind in _TIMES and part.config.get("ser_json_temporal", "iso8601") != "iso8601"
    is_otherwise |= part.kind == "float" and part.config.get("ser_json_inf_nan") == "strings"
    is_otherwise |= part.kind in ("enum", "literal") and own.contract.kind != "enum"
    return writers.dumped(work, shape, part, cls) if is_otherwise else own


def as_plain_data(work: Inspection, shape: Shape) -> Shape | None:
    """A type without its parts, if it is all scalars, lists and dicts, with nothing to check."""
    if not shape.has(Part):
        inner = as_plain_data(work, shape.args[0]) if shape.origin is Union else None
        return inner and Shape(Union, (inner, NONE))
    part = parts.part_of(work, shape)
    if "serialization" in part.node or "ref" in part.node or parts.ours_alone(shape).metadata:
        return None
    if differences.is_ours(work, shape, part):
        return None
    if part.kind in parts.SCALARS:
        is_spelled = part.kind == "float" and part.config.get("ser_json_inf_nan") == "strings"
        return None if _settings(part) or is_spelled else parts.shape_of(part)
    if part.node.keys() - {"type", "metadata", "strict", "items_schema", "keys_schema", "values_schema", "choices"}:
        return None
    if part.kind not in ("list", "dict", "union") or (part.kind != "union" and work.serializer.format_name == "plain"):
        return None
    found = [as_plain_data(work, inner) for inner in parts.within(work, shape)]
    if None in found or (part.kind == "dict" and found[0] != Shape(str)):
        return None
    if part.kind == "union":
        return Shape(Union, tuple(found)) if len(found) > 1 and not any(case and case.args for case in found) else None
    return Shape(parts.COLLECTIONS[part.kind], tuple(found))


def collection(work: Inspection, shape: Shape, part: Part) -> Codec | None:
    """The codec of a list, a tuple, a set or a dict, or None if pydantic must read this one."""
    if not nodes.is_known(part.node) or (parts.reads_objects(work) and part.setting("strict") and part.kind != "list"):
        return None
    inner, origin = parts.elements(work, shape, part), parts.COLLECTIONS[part.kind]
    is_variadic = part.kind == "tuple" and not parts.is_fixed(part)
    if (is_variadic and len(inner) != 1) or any(
        item.has(Part) and parts.part_of(work, item).kind == "default" for item in inner
    ):
        return None
    lengths: dict[str, Any] = {key: part.node[key] for key in ("min_length", "max_length") if key in part.node}
    key = writers.key_shape(work, inner[0]) if part.kind == "dict" else None
    if part.kind == "dict" and key is None:
        return None
    is_direct = part.kind in ("list", "tuple") or (key is not None and key.origin in (str, Any))
    is_pure = is_direct or not part.schema.runs_code(part.node)
    within = part.schema.walk(part.node.get("items_schema", nodes.ANY_NODE)) if origin in (set, frozenset) else ()
    if not is_pure or not all(map(_is_hashable, within)):
        return None
    args = (*([key] if key else []), *inner[bool(key) :], *[ELLIPSIS] * is_variadic)
    codec = writer = work.exact(Shape(origin, args or (NO_ITEMS,)))
    if lengths:
        codec = ConstrainedCodec(codec, Checks(Constraint(**lengths)), False)
        writer = writer if parts.is_trusted(work, part) else codec
    if not is_direct:
        codec = ours_first(work, shape, part, codec, writer)
    elif writer is not codec or parts.is_trusted(work, part):
        codec = HandedCodec(codec, None, writer, writers.forgiving(work, shape, part))
    return _with_constraints(work, codec, lengths)


def _is_hashable(node: nodes.Node) -> bool:
    return node["type"] in (*parts.LEAVES, "enum", "literal", "nullable", "tuple", "frozenset", "definition-ref")
