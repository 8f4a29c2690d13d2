"""Writing what only pydantic knows how to write, and what does not fit its type."""

from __future__ import annotations

import dataclasses
import functools
from collections import OrderedDict, abc, deque
from collections.abc import Callable
from typing import Any

from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.collections.untyped import AnyCodec
from shapeshift._core.codecs.handover import HandedCodec, PickingCodec
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.errors import SecretError, SerializationError
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import Role
from shapeshift.contracts import Contract, DynamicContract, MapContract, PrimitiveContract, UndocumentedContract
from shapeshift.mapping import contents, introspection, survey
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection, Mapper
from shapeshift.mapping.pydantic import calls, differences, inputs, nodes, parts, recognition
from shapeshift.mapping.pydantic.nodes import ANY_NODE, Node
from shapeshift.mapping.pydantic.parts import Part
from shapeshift.mapping.shapes import ANY, NO_ITEMS, Shape, UnmappableError
from shapeshift.mapping.survey import Found
from shapeshift.mapping.views.filters import View
from shapeshift.marks import Member

Forgive = Callable[[Any], tuple[Codec, Any] | None]
_PRIMITIVES = {"string": "string", "integer": "integer", "number": "float", "boolean": "boolean"}
# The formats that pydantic spells as our schemas describe them.
_FORMATS = ("date-time", "date", "time", "uuid", "uri", "email", "ipv4", "ipv6")
# With one of these settings, the type of what is written is not the usual one.
_NUMBER_SETTINGS: dict[str, tuple[str, ...]] = dict.fromkeys(
    ("date", "time", "datetime", "timedelta"), ("ser_json_temporal", "ser_json_timedelta")
)
_NUMBER_SETTINGS["float"] = ("ser_json_inf_nan",)
_OMISSIONS = {"exclude_unset": Role.WITHOUT_UNSET, "exclude_defaults": Role.WITHOUT_DEFAULTS}
_OMISSIONS["exclude_none"] = Role.WITHOUT_NONE
# Our text for such a key is pydantic's.
ALIKE_KEYS = ("int", "uuid", "date", "enum", "literal")


def contract_of(shape: Shape, part: Part) -> Contract:
    """What pydantic says that it writes, if that is one scalar."""
    is_told = not nodes.has_users_serializer(part.node) or "return_schema" in part.node["serialization"]
    is_whole = any(
        found["type"] in nodes.CLASSES
        for found in part.schema.walk(part.node.get("serialization", {}).get("return_schema", part.node))
    )
    kind, format_name = calls.written_type(part.schema, part.node) if is_told and not is_whole else ("", None)
    if any(
        part.config.get(key) not in (None, "iso8601", "null", "constants")
        for key in _NUMBER_SETTINGS.get(part.kind, ())
    ):
        kind = ""
    if part.kind == "json":
        kind, format_name = "string", None
    if kind not in _PRIMITIVES:
        return UndocumentedContract(shape.annotation)
    return PrimitiveContract(shape.annotation, _PRIMITIVES[kind], format_name if format_name in _FORMATS else None)


def dumper(work: Inspection, label: str, part: Part, is_strict: bool = False, **keywords: Any) -> Callable[[Any], Any]:
    """pydantic's serializer for a part. It is told of a view that is in its own language."""
    told, role = View(found for found in work.view or () if not found.passes).as_keywords(), work.serializer.role
    if work.is_response:
        told |= {keyword: flag in role for keyword, flag in _OMISSIONS.items()}
        told |= {"by_alias": Role.WITHOUT_ALIASES not in role, "round_trip": False}
    dump = calls.serializer(part.schema, part.node, part.config, label, is_strict, work.is_response, **told | keywords)
    # A function that takes the place of a serializer writes only what it chooses to.
    is_own = part.node.get("serialization", {}).get("type") == "function-plain"
    return dump if is_own else functools.partial(_unless_hiding, work.mapper, dump)


def _unless_hiding(mapper: Mapper, dump: Callable[[Any], Any], value: Any) -> Any:
    """Under `Any`, a value may hold a class that its type does not show."""
    is_holder = isinstance(value, abc.Collection) or contents.declares_members(type(value))
    for found in contents.find(value, functools.partial(_hides, mapper)) if is_holder else ():
        raise SerializationError(
            f"pydantic writes this by itself, and would write what {type(found).__name__} leaves out; "
            "say that with pydantic's Field(exclude=True) too"
        )
    return dump(value)


def _hides(mapper: Mapper, cls: type) -> bool:
    return (contents.declares_members(cls) or introspection.is_named_tuple(cls)) and Found.HIDING in survey.of_type(
        mapper, cls
    )


def of_dumps(work: Inspection) -> Codec:
    """The codec for what that gives."""
    return work.viewed(None).content(ANY)


def dumped(work: Inspection, shape: Shape, part: Part, accepts: Any = None, is_strict: bool = False) -> Codec:
    """Writes what pydantic's serializer gives."""
    # A value that no validator can have changed must be of its type.
    is_strict |= not (parts.is_trusted(work, part) or part.kind == "any" or part.schema.runs_code(part.node))
    dump = dumper(work, shape.label, part, is_strict)
    codec = SurrogateCodec(shape.label, of_dumps(work), accepts, dump, dump, True)
    return work.rigid(described(codec, contract_of(shape, part)), "a value that pydantic writes")


def refuse_settings(work: Inspection, shape: Shape, part: Part) -> None:
    """A serializer that is given the members writes them by pydantic's rules, and would write what we leave out."""
    # One that makes its own value may need no names of ours. It may still give an instance, to be written whole.
    is_own = part.node.get("serialization", {}).get("type") == "function-plain" and not part.schema.class_node(
        part.node
    )
    # The settings of the member that holds it are still ours.
    if (differences.leaves_out if is_own else differences.has_settings)(work, shape.without(Member)):
        raise UnmappableError(
            f"pydantic writes this {shape.label} by itself, so a view, or a Member within it, cannot be honoured; "
            "say it with pydantic's Field instead"
        )


def forgiving(work: Inspection, shape: Shape, part: Part) -> Forgive:
    """pydantic writes a value of another type all the same. So do we, if a validator made it or if it reads back."""
    untyped, call, dump = of_dumps(work), inputs.call_for(work, shape, part), dumper(work, shape.label, part)

    is_changed = parts.is_trusted(work, part)
    trusts = functools.cache(lambda: is_changed or part.schema.has_functions(part.node))
    runs_code = functools.cache(lambda: part.schema.runs_code(part.node))

    would_show = differences.has_views(work, shape)

    def forgive(value: Any) -> tuple[Codec, Any] | None:
        is_trusted = trusts()
        if not is_trusted and (runs_code() or isinstance(value, abc.Iterator)):
            return None
        if would_show:
            return None
        try:
            data = dump(value)
            back = value if is_trusted else call(data)
        except SecretError:
            raise
        except SerializationError:
            return None
        # A default is not validated, so one may be the value of an enum in place of its member.
        return (untyped, data) if back is value or (getattr(back, "_value_", back) == value) is True else None

    return forgive


def writer(work: Inspection, shape: Shape, part: Part) -> Codec:
    """Writes a type that pydantic reads. What is within it is still ours to write, where the node allows that."""
    serialization = part.node.get("serialization", {})
    if serialization.get("type") == "any":
        return work.content(ANY.with_marks(part.at(ANY_NODE)))
    if is_secret(shape.origin) and not nodes.has_users_serializer(part.node):
        return work.content(parts.ours_alone(shape).bare())
    collection = parts.collection_in(shape, part)
    if collection is not None and not nodes.has_users_serializer(part.node):
        if (codec := _collection(work, shape, collection)) is not None:
            return HandedCodec(codec, None, codec, forgiving(work, shape, part))
    elif not serialization and (inner := parts.inner_of(part)) is not None:
        is_function = part.kind in nodes.FUNCTIONS
        sees_input = part.has_objects or part.kind in nodes.SEE_INPUT
        is_changed = part.is_changed or (is_function and part.kind != "function-before")
        codec = work.content(parts.joined(work, shape, inner.at(is_changed=is_changed, has_objects=sees_input)))
        return HandedCodec(codec, None, codec, forgiving(work, shape, part))
    elif not serialization and (own := inputs.arbitrary(work, shape, part)) is not None:
        return own
    refuse_settings(work, shape, part)
    return dumped(work, shape, part)


def _collection(work: Inspection, shape: Shape, part: Part) -> Codec | None:
    inner = tuple(parts.elements(work, shape, part))
    if parts.is_mapping(part):
        is_ordered = part.kind == "ordered-dict" or shape.origin is OrderedDict
        return mapping(work, shape, part, OrderedDict if is_ordered else abc.Mapping, *inner)
    if parts.is_fixed(part):
        vector = work.exact(Shape(tuple, inner or (NO_ITEMS,)))
        as_tuple = SurrogateCodec(shape.label, vector, lambda value: isinstance(value, tuple), tuple, tuple, True)
        return described(as_tuple, vector.contract)
    origin: Any = abc.Iterable if part.kind == "generator" else abc.Collection
    # A view passes through a set, which has no indexes.
    origin = abc.Set if work.view and part.kind in ("set", "frozenset") else origin
    return work.exact(Shape(origin, inner)) if len(inner) == 1 else None


def key_shape(work: Inspection, key: Shape) -> Shape | None:
    """A key's type alone, if we write and read such keys as pydantic does."""
    part = key.marked(Part)
    if part is None or differences.is_ours(work, key, part) or "serialization" in part.node:
        return None
    if part.node.keys() - {"type", "metadata", "ref", "cls", "members", "sub_type", "expected"}:
        return None
    if part.kind in ("str", "any"):
        is_changed = part.kind == "str" and any(part.config[name] for name in part.config if name.startswith("str_"))
        return None if is_changed else parts.shape_of(part).with_marks(*parts.ours_alone(key).metadata)
    values = part.node.get("expected") or [member.value for member in part.node.get("members", ())]
    is_alike = part.kind in ALIKE_KEYS and {type(value) for value in values} in (set(), {str}, {int})
    return parts.shape_of(part).with_marks(*parts.ours_alone(key).metadata) if is_alike else None


def mapping(work: Inspection, shape: Shape, part: Part, origin: type, key: Shape, item: Shape) -> Codec:
    """Writes a mapping. In JSON its keys are pydantic's, unless only pairs would read back."""
    ours = work.exact(Shape(origin, (key_shape(work, key) or key, item)))
    if key_shape(work, key) or not parts.spells_json(work) or differences.is_spelled_otherwise(work, key):
        return ours
    by_name = work.exact(Shape(origin, (Shape(str), item)))
    keys = {"type": "dict", "keys_schema": part.node["keys_schema"]}
    dump = calls.serializer(part.schema, keys, part.config, shape.label, False)
    read = None if work.is_response or part.schema.runs_code(keys) else inputs.call_for(work, shape, part.at(keys))
    has_pairs = ours.contract.keys == "pairs" and keys["keys_schema"] is not _TEXT_KEYS

    def pick(value: Any) -> tuple[Codec, Any]:
        if not isinstance(value, abc.Mapping):
            return ours, value
        try:
            names = dump(dict.fromkeys(value))
            is_kept = len(names) == len(value) and (read is None or not has_pairs or _are_same(read(names), value))
        except SerializationError:
            is_kept = False
        made = OrderedDict if isinstance(value, OrderedDict) else dict
        return (by_name, made(zip(names, value.values(), strict=True))) if is_kept else (ours, value)

    contract = MapContract(shape.annotation, ours.contract.key, ours.contract.value, "dynamic" if has_pairs else "text")
    return described(PickingCodec(shape.label, pick), contract)


def _are_same(keys: Any, others: Any) -> bool:
    return all(type(one) is type(other) and one == other for one, other in zip(keys, others, strict=True))


def untyped(work: Inspection, part: Part) -> Codec:
    """Writes a value of no declared type as pydantic does."""
    ours = work.content(ANY)
    if not isinstance(ours, AnyCodec) or not parts.spells_json(work):
        return ours
    mapper, anything = work.mapper, part.at(ANY_NODE, is_changed=True)

    def find(cls: type) -> Codec:
        if recognition.is_model(cls) or is_secret(cls) or Found.MARKS in survey.of_type(mapper, cls):
            return ours
        codec: Codec = mapper.inspect(lambda later: _by_class(later, cls, anything))
        return codec

    codec = type(ours)(functools.partial(mapper.remember, find=find))
    return work.once(("untyped", anything), lambda: described(codec, DynamicContract(Any)))


def _by_class(work: Inspection, cls: Any, part: Part) -> Codec:
    item, ours = ANY.with_marks(part), work.content(ANY)
    if hasattr(cls, "__dataclass_fields__"):
        return work.exact(Shape(cls).with_marks(part.at(_untyped_dataclass(cls, part.config))))
    if issubclass(cls, dict):
        return mapping(work, Shape(cls), part.at(_ANY_KEYS), abc.Mapping, ANY.with_marks(part.at(_TEXT_KEYS)), item)
    if issubclass(cls, (list, tuple, set, frozenset, deque, abc.Generator)):
        return work.exact(Shape(abc.Iterable if issubclass(cls, abc.Generator) else abc.Collection, (item,)))
    if introspection.library_name(cls).startswith("numpy.") or cls in (float, int, str):
        return ours
    theirs = dumped(work, Shape(cls), part)
    # What pydantic does not know, we may.
    return HandedCodec(theirs, None, theirs, lambda value: (ours, value))


_TEXT_KEYS: Node = {"type": "any", "serialization": {"type": "any"}}
_ANY_KEYS: Node = {"type": "dict", "keys_schema": _TEXT_KEYS}


def _untyped_dataclass(cls: Any, config: Node) -> Node:
    """Under `Any`, pydantic writes a dataclass's members by their values."""
    names = [field.name for field in dataclasses.fields(cls)]
    fields = [
        {"type": "dataclass-field", "name": name, "schema": {"type": "default", "schema": ANY_NODE}} for name in names
    ]
    arguments = {"type": "dataclass-args", "dataclass_name": cls.__name__, "fields": fields}
    return {"type": "dataclass", "cls": cls, "schema": arguments, "fields": names, "config": config}
