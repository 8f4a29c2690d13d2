"""A type within one of pydantic's classes: its annotation, which has our marks, joined to its node."""

from __future__ import annotations

import collections
import dataclasses
import datetime as dt
import decimal
import enum
import functools
import sys
import uuid
from collections.abc import Iterator
from typing import Any, Literal, Union

from shapeshift._option_values import Role
from shapeshift.mapping import metadata
from shapeshift.mapping.collections.containers import MAPPINGS, SEQUENCES
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.pydantic import calls, nodes, recognition
from shapeshift.mapping.pydantic.nodes import ANY_NODE, Node, Schema
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NONE, Judge, Shape, UnmappableError, as_mark, union_of
from shapeshift.unset import Unset

SCALARS: dict[str, type] = {"none": type(None), "bool": bool, "int": int, "float": float, "str": str}
LEAVES = SCALARS | {"bytes": bytes, "decimal": decimal.Decimal, "complex": complex, "uuid": uuid.UUID}
LEAVES |= {"date": dt.date, "time": dt.time, "datetime": dt.datetime, "timedelta": dt.timedelta}
COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}
COLLECTIONS |= {"deque": collections.deque, "ordered-dict": collections.OrderedDict, "counter": collections.Counter}
UNIONS = ("union", "tagged-union")
# pydantic passes these marks by, or has them only in its JSON Schema.
_LEFT_TO_US = ("Timezone", "Unit", "Doc", "DocInfo", "Examples", "WithJsonSchema", "Meta")
_NO_CONFIG: Node = {}
_NO_SCHEMA = Schema(ANY_NODE)


class Stage(enum.Enum):
    """What reading a part gives."""

    VALUE = "the value, validated"
    INPUT = "what pydantic is to validate: plain data, in its spelling"
    MADE = "the same, with the values made that a tag or a reference is about"


@dataclasses.dataclass(frozen=True, eq=False)
class Part(Judge):
    """A node in its place. If it `is_changed`, a validator has had the value, so writing takes that as it comes."""

    schema: Schema
    node: Node
    config: Node
    stage: Stage = Stage.VALUE
    is_changed: bool = False
    # A validator has had the input, so pydantic sees Python's objects and not JSON's.
    has_objects: bool = False

    @functools.cached_property
    def _key(self) -> tuple[Any, ...]:
        return id(self.node), id(self.config), self.stage, self.is_changed, self.has_objects

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and other._key == self._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def kind(self) -> str:
        """The type of its node."""
        return str(self.node["type"])

    def applies(self, mark: Any) -> bool:
        return self.stage is not Stage.VALUE or _is_pydantics(mark)

    def traits(self) -> dict[str, Any]:
        node = self.schema.layers(self.node)[-1] if self.stage is Stage.VALUE else {}
        found = {key: node[key] for key in ("max_digits", "decimal_places") if node.get(key) is not None}
        return found | ({"tz": node["tz_constraint"] != "naive"} if "tz_constraint" in node else {})

    def at(self, node: Node | None = None, **changes: Any) -> Part:
        """Another node of the same schema, or this one with other settings."""
        return dataclasses.replace(self, node=self.schema.resolve(node or self.node), **changes)

    def setting(self, key: str, in_config: str | None = None) -> Any:
        """What its node says, or else its class."""
        return self.node.get(key, self.config.get(in_config or key))


def _is_pydantics(mark: Any) -> bool:
    library, name = metadata.library_of(mark)
    return name not in _LEFT_TO_US if library else metadata.is_group(mark)


def reads_objects(work: Inspection) -> bool:
    """Whether a serializer's input is for pydantic's Python mode."""
    return work.serializer.format_name == "plain" or work.serializer.role is Role.REQUEST


def is_trusted(work: Inspection, part: Part) -> bool:
    """Whether a value is written as it comes, with no check that pydantic would read it."""
    return part.is_changed or work.is_response


def spells_json(work: Inspection) -> bool:
    """Whether a serializer writes each value as pydantic does in JSON."""
    serializer: Any = work.serializer
    return bool(serializer.text if serializer.format_name == "plain" else serializer.format_name == "json")


def part_of(work: Inspection, shape: Shape) -> Part:
    """The part that a type is marked with, or else that of a class by itself."""
    found: Part | None = shape.marked(Part) or work.notes.get(("part", shape.bare()))
    if found is None:
        schema = Schema(_own_schema(shape.bare(), work.mapper.scope.supplied))
        schema = schema.without_own_sources() if Role.SETTINGS in work.serializer.role else schema
        found = work.notes["part", shape.bare()] = Part(schema, schema.root, _NO_CONFIG)
    return found


def _own_schema(shape: Shape, supplied: Any) -> Any:
    cls = shape.origin
    if not hasattr(cls, "__pydantic_validator__") and hasattr(cls, "__fields__"):
        raise UnmappableError(
            f"{cls.__name__} is a model of pydantic 1; move it to pydantic 2, "
            "or pass a converter or a Surrogate for it in converters="
        )
    nodes.require_version(cls.__name__)
    if not cls.__pydantic_complete__:
        rebuild = getattr(cls, "model_rebuild", None)
        try:
            (rebuild or functools.partial(sys.modules["pydantic.dataclasses"].rebuild_dataclass, cls))(
                _types_namespace=dict(supplied)
            )
        except NameError as error:
            raise UnmappableError(
                f"{cls.__name__} uses the name {error.name!r}, which is not defined at module level; "
                f'pass namespace={{"{error.name}": {error.name}}} to the serializer'
            ) from None
        except TypeError as error:
            raise UnmappableError(f"pydantic cannot finish {cls.__name__}: {error}") from None
    if shape.args or "__pydantic_core_schema__" not in vars(cls):
        return calls.adapter(shape.annotation, shape.label).core_schema
    return cls.__pydantic_core_schema__


def ours_alone(shape: Shape) -> Shape:
    """A type without its part, and without the marks that pydantic applies."""
    judge = shape.marked(Part)
    is_theirs = _is_pydantics if judge is None else judge.applies
    kept = [mark for mark in shape.without(Part).metadata if not (metadata.is_known(mark) and is_theirs(mark))]
    return Shape(shape.origin, shape.args, tuple(kept))


def joined(work: Inspection, declared: Shape | None, part: Part) -> Shape:
    """An annotation with its part. With no annotation, the node says what the type is."""
    shape = (declared or shape_of(part)).without(Part)
    try:
        while work.mapper.converters.find(shape) is None and (meant := work.mapper.scope.expand(shape)) is not None:
            shape = meant
    except UnmappableError:
        # pydantic has seen names that are local to a function.
        shape = shape_of(part).with_marks(*shape.metadata)
    inner = part.schema.class_node(part.node)
    if inner is not None and shape.origin is not inner["cls"] and work.mapper.converters.find(shape) is None:
        shape = Shape(inner["cls"], (), shape.metadata)
    if inner is not None and part.stage is Stage.VALUE and not part.has_objects and _is_as_defined(work, shape, part):
        return ours_alone(shape.with_marks(part))
    return shape.with_marks(part.at(is_changed=False, config=_NO_CONFIG) if inner else part)


def member(work: Inspection, declared: Shape | None, part: Part) -> Shape:
    """The same, with None split off, as the rules for a member expect."""
    shape = joined(work, declared, part)
    if part.kind != "nullable" or part.node.keys() - {"type", "schema", "metadata"} or Shape(Unset) in shape.args:
        return shape
    return shape if work.mapper.converters.find(shape) else optional(work, shape, part)


def optional(work: Inspection, shape: Shape, part: Part) -> Shape:
    """The type of a nullable node."""
    cases = [case for case in shape.args if case != NONE] if shape.origin is Union else []
    rest = union_of(cases or [shape.bare()]).with_marks(*shape.metadata)
    return Shape(Union, (joined(work, rest, part.at(part.node["schema"])), NONE))


def _is_as_defined(work: Inspection, shape: Shape, part: Part) -> bool:
    """Whether a node is no other than its class's own, so that one codec serves wherever that is declared."""
    cls = shape.origin
    if not recognition.is_model(cls) or shape.args:
        return False
    if not vars(cls).get("__pydantic_complete__"):
        # A class that puts off building its schema has it here already, under a reference that nothing has changed.
        is_deferred = getattr(cls, "model_config", {}).get("defer_build")
        if not is_deferred or part.node.get("ref") != f"{cls.__module__}.{cls.__qualname__}:{id(cls)}":
            return False
        work.notes.setdefault(("part", shape.bare()), Part(part.schema, part.node, _NO_CONFIG))
    own = part_of(work, shape.bare())
    return list(map(_outline, own.schema.layers(own.node))) == list(map(_outline, part.schema.layers(part.node)))


def _outline(node: Node) -> Node:
    outline = {key: part for key, part in node.items() if key not in ("schema", "metadata", "json_schema_input_schema")}
    return outline | {"serialization": [node.get("serialization", {}).get(key) for key in ("type", "function")]}


def shape_of(part: Part) -> Shape:
    """The type that a node makes, as far as the node itself shows."""
    node = part.schema.layers(part.node)[-1]
    if node["type"] == "literal":
        return Shape(Literal, tuple(node["expected"]))
    return Shape((LEAVES | COLLECTIONS).get(node["type"]) or node.get("cls") or Any)


def collection_in(shape: Shape, part: Part) -> Part | None:
    """The node that has the elements of a collection, which pydantic may have built from several others."""
    if part.kind in (*COLLECTIONS, "generator", "named-tuple"):
        return part
    if shape.origin in (*SEQUENCES, *MAPPINGS) and not nodes.has_users_serializer(part.node):
        for key in ("json_schema", "lax_schema"):
            if key in part.node:
                return collection_in(shape, part.at(part.node[key]))
        is_around = part.kind in nodes.FUNCTIONS and "schema" in part.node
        if is_around and nodes.is_pydantics(part.node["function"]["function"]):
            return collection_in(shape, part.at(part.node["schema"]))
    if part.kind == "call" and hasattr(part.node["function"], "_fields"):
        return part
    return None


def elements(work: Inspection, shape: Shape, part: Part) -> list[Shape]:
    """The types within a collection's node: one element, a key and a value, or each place of a tuple."""
    node, declared = part.node, [arg for arg in shape.args if arg != ELLIPSIS]
    if part.kind in ("named-tuple", "call"):
        fields = node["fields"] if "fields" in node else node["arguments_schema"]["arguments_schema"]
        inner = [
            field["schema"].get("schema") if field["schema"]["type"] == "default" else field["schema"]
            for field in fields
        ]
        scopes = ClassScopes(shape, work.mapper.scope.supplied) if hasattr(shape.origin, "_fields") else None
        found = [annotation_of(scopes, field["name"]) if scopes else None for field in fields]
        return [member(work, arg, part.at(item)) for arg, item in zip(found, inner, strict=True)]
    if is_mapping(part):
        inner = [node.get("keys_schema", ANY_NODE), node.get("values_schema", ANY_NODE)]
    else:
        inner = node["items_schema"] if part.kind == "tuple" else [node.get("items_schema", ANY_NODE)]
    fits = shape.origin in (*SEQUENCES, *MAPPINGS) and len(declared) == len(inner)
    return [member(work, declared[at] if fits else None, part.at(item)) for at, item in enumerate(inner)]


def is_mapping(part: Part) -> bool:
    """Whether a collection's node has keys."""
    return part.kind in ("dict", "ordered-dict", "counter")


def is_fixed(part: Part) -> bool:
    """Whether it has a type for each place."""
    return part.kind in ("named-tuple", "call") or (part.kind == "tuple" and "variadic_item_index" not in part.node)


def cases(work: Inspection, shape: Shape, part: Part) -> dict[Shape, Node]:
    """The types of a union's node, each with its own."""
    choices = part.node["choices"]
    every = choices.values() if isinstance(choices, dict) else [c[0] if type(c) is tuple else c for c in choices]
    inner = {id(found.node): found for found in map(part.at, every) if found.node.get("cls") is not Unset}
    declared = [case for case in shape.args if case not in (NONE, Shape(Unset))] if shape.origin is Union else []
    found: dict[Shape, Node] = {}
    for index, choice in enumerate(inner.values()):
        if part.kind == "union" and len(declared) == len(inner):
            case: Shape | None = declared[index]
        else:
            case = next((case for case in declared if case.origin is shape_of(choice).origin is not Any), None)
        made = joined(work, case, choice)
        # pydantic repeats a class for each of its tags.
        if part.kind == "union" or not any(
            made.bare() == other.bare() and choice.node == found[other] for other in found
        ):
            found.setdefault(made, choice.node)
    return found


def annotation_of(scopes: ClassScopes, attribute: str) -> Shape | None:
    """What a class declares for a member, or None if only pydantic can resolve that."""
    info = getattr(scopes.cls, "__pydantic_fields__", {}).get(attribute)
    try:
        if info is None:
            return scopes.declared(attribute)() if scopes.declarer(attribute) else None
        declared = scopes.later(scopes.declarer(attribute) or scopes.cls, info.annotation)()
    except UnmappableError:
        return None
    return declared.with_marks(*map(as_mark, info.metadata))


def fields_of(part: Part) -> tuple[Part, dict[str, Node]]:
    """For a class with members: the part that lists them, under the class's configuration, and each one's node."""
    own = part.schema.layers(part.node)[-1]
    holder = own if own["type"] == "typed-dict" or own.get("root_model") else part.schema.layers(own["schema"])[-1]
    fields = holder.get("fields", {}) if holder is own or holder["type"] not in nodes.CLASSES else {}
    by_attribute = fields if isinstance(fields, dict) else {field["name"]: field for field in fields}
    return part.at(holder, config=own.get("config", _NO_CONFIG), is_changed=False), by_attribute


def read_paths(holder: Part, attribute: str, field: Node) -> list[list[Any]]:
    """The paths that pydantic reads a member from. Nearly all are one name."""
    alias, config = field.get("validation_alias"), holder.config
    paths = (
        []
        if alias is None
        else [[alias]]
        if isinstance(alias, str)
        else alias
        if isinstance(alias[0], list)
        else [alias]
    )
    paths = paths if config.get("validate_by_alias", True) else []
    by_name = not paths or config.get("validate_by_name") or config.get("populate_by_name")
    return paths + [[attribute]] * bool(by_name and [attribute] not in paths)


def without_default(part: Part) -> Part:
    """The part of a member's value."""
    return part.at(part.node["schema"]) if part.kind == "default" and "serialization" not in part.node else part


def root_of(work: Inspection, shape: Shape, part: Part) -> Shape | None:
    """The one member of a root model. None for any other class."""
    own = part.schema.layers(part.node)[-1]
    if not own.get("root_model"):
        return None
    declared = annotation_of(ClassScopes(shape, work.mapper.scope.supplied), "root")
    inner = part.at(own["schema"], config=own.get("config", _NO_CONFIG), is_changed=False)
    return member(work, declared, without_default(inner))


def members(work: Inspection, shape: Shape, part: Part) -> dict[str, Shape]:
    """The type of each member of a class."""
    if (root := root_of(work, shape, part)) is not None:
        return {"root": root}
    scopes, (holder, fields) = ClassScopes(shape, work.mapper.scope.supplied), fields_of(part)
    return {
        attribute: member(work, annotation_of(scopes, attribute), without_default(holder.at(field["schema"])))
        for attribute, field in fields.items()
    }


def within(work: Inspection, shape: Shape) -> Iterator[Shape]:
    """The types that are directly within one."""
    if not shape.has(Part) and shape.origin is Union:
        yield shape.args[0]
    if not shape.has(Part) and not recognition.is_model(shape.origin):
        return
    part = part_of(work, shape)
    if part.schema.class_node(part.node):
        yield from members(work, joined(work, shape, part), part).values()
    elif (collection := collection_in(shape, part)) is not None:
        yield from elements(work, shape, collection)
    elif part.kind in UNIONS:
        yield from cases(work, shape, part)
    elif part.kind == "nullable":
        yield optional(work, shape, part)
    elif (inner := inner_of(part)) is not None:
        yield joined(work, shape, inner)
    elif part.kind == "json" and "schema" in part.node:
        yield joined(work, shape, part.at(part.node["schema"]))
    elif "schema" in part.node.get("serialization", ()):
        # A validator has taken the place of the type's own node, which is kept for writing.
        yield joined(work, shape, part.at(part.node["serialization"]["schema"]))


def inner_of(part: Part) -> Part | None:
    """For a node that stands around another, whose value it gives: that one."""
    node = part.node
    if part.kind in ("definition-ref", "definitions"):
        return part.at(part.schema.target(node))
    if part.kind in (*nodes.FUNCTIONS, "default", "custom-error", "missing-sentinel") and "schema" in node:
        return part.at(node["schema"])
    return part.at(node["json_schema"]) if part.kind == "json-or-python" else None


def restaged(work: Inspection, shape: Shape, stage: Stage) -> Shape:
    """The same type, read at another stage."""
    if not shape.has(Part) and shape.origin is Union:
        return Shape(Union, (restaged(work, shape.args[0], stage), NONE))
    return joined(work, shape, part_of(work, shape).at(stage=stage))


def plain(stage: Stage = Stage.INPUT) -> Shape:
    """The type of data that has no node."""
    return ANY.with_marks(Part(_NO_SCHEMA, ANY_NODE, _NO_CONFIG, stage))
