"""Where a serializer's documents are not pydantic's, so that a value cannot be handed over as it is."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, Union

from shapeshift import marks
from shapeshift._core.codecs.values.constraints import Checks
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.errors import SerializationError, as_step
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.classes import member_settings, object_classes, states
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.pydantic import parts, recognition, settings
from shapeshift.mapping.pydantic.parts import Part
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import Shape
from shapeshift.mapping.unions.unions import closeness
from shapeshift.mapping.views.filters import View

_FORMS = (marks.Epoch, marks.AsString, marks.Zoned, marks.Width)
_CALLBACKS = ("__before_deserialize__", "__after_deserialize__")
Test = Callable[[Inspection, Shape, Part], object]


def _reachable(work: Inspection, start: Shape) -> Iterator[Shape]:
    waiting, seen = [start], {start}
    for shape in waiting:
        yield shape
        if work.mapper.converters.find(shape) is None:
            if (inner := work.notes.get(("within", shape))) is None:
                inner = work.notes["within", shape] = list(parts.within(work, shape))
            waiting += [found for found in inner if found not in seen]
            seen.update(inner)


def _anywhere(test: Test, work: Inspection, start: Shape) -> bool:
    """Whether a test holds for a type or for any within it."""
    cleared = []
    if (test, start) in work.notes:
        return False
    for shape in _reachable(work, start):
        is_judged = shape.has(Part) or recognition.is_model(shape.origin)
        if is_judged and (test, shape) not in work.notes and test(work, shape, parts.part_of(work, shape)):
            return True
        cleared.append((test, shape))
    work.notes.update(dict.fromkeys(cleared))
    return False


def is_ours(work: Inspection, shape: Shape, part: Part) -> bool:
    """Whether a converter, or a mark of ours, says how a value is written."""
    if work.mapper.converters.find(shape) is not None:
        return True
    if part.kind in parts.LEAVES and work.mapper.converters.find(parts.shape_of(part)) is not None:
        return True
    if introspection.is_named_tuple(shape.origin) and _has_marked_members(work, shape):
        return True
    return shape.origin is not Union and any(isinstance(mark, _FORMS) for mark in shape.metadata)


def _has_marked_members(work: Inspection, shape: Shape) -> bool:
    """To pydantic, a NamedTuple has only places."""
    cls, scopes = shape.origin, ClassScopes(shape, work.mapper.scope.supplied)
    declared = filter(None, (parts.annotation_of(scopes, name) for name in cls._fields))
    is_marked = any(part.has(marks.Member) for member in declared for part in member.walk())
    return is_marked or _is_marked_view(work) or bool(member_settings.given_settings(work.serializer, cls))


def is_made_here(work: Inspection, shape: Shape, part: Part) -> bool:
    """Whether only we can make an instance of a class from its document."""
    cls, inner = shape.origin, part.schema.class_node(part.node)
    if inner is None or inner["type"] == "typed-dict" or cls is not inner["cls"]:
        return False
    given = member_settings.given_settings(work.serializer, cls).values()
    is_positional = hasattr(cls, marks.POSITIONAL) or any(member.key is not None for member in given)
    has_callbacks = any(hasattr(cls, name) for name in _CALLBACKS)
    return has_callbacks or states.is_whole(work.mapper, cls) or (is_positional and work.serializer.has_positional_mode)


def shows_kinds(work: Inspection) -> bool:
    """Whether a format's input shows the kind of each scalar. In YAML, the declared type decides."""
    return work.serializer.format_name in ("json", "plain", "toml") or not work.serializer.is_text


def may_have_exact_offset(work: Inspection, part: Part) -> bool:
    """Whether a value may be our text for a time whose offset has seconds. pydantic drops those, and refuses them."""
    return part.kind in ("time", "datetime") and not parts.reads_objects(work) and work.serializer.format_name != "toml"


def _is_marked_view(work: Inspection) -> bool:
    """pydantic can be told of any other."""
    return any(found.passes for found in work.view or ())


def _has_settings(work: Inspection, shape: Shape, part: Part) -> object:
    if any(isinstance(mark, (marks.Member, marks.CollectUnknown, marks.ViewMark)) for mark in shape.metadata):
        return True
    if introspection.is_named_tuple(shape.origin):
        return _has_marked_members(work, shape)
    is_class = part.schema.class_node(part.node)
    return is_class and (_is_marked_view(work) or member_settings.given_settings(work.serializer, shape.origin))


def _is_spelled_otherwise(work: Inspection, shape: Shape, part: Part) -> object:
    serializer = work.serializer
    if is_ours(work, shape, part) or _has_settings(work, shape, part) or shape.has(marks.Tagged):
        return True
    if part.schema.class_node(part.node):
        options = member_settings.options_of(serializer, shape.origin)
        return options.get("naming", serializer.naming) or work.mapper.escapes_keys or is_made_here(work, shape, part)
    if part.kind in ("enum", "literal"):
        return serializer.enums == "name"
    if part.kind == "bytes" or (shape.origin.__class__ is type and is_secret(shape.origin)):
        return not parts.spells_json(work) and serializer.format_name != "plain"
    if part.kind == "is-instance":
        return not parts.reads_objects(work)
    return work.mapper.keeps_types and part.kind == "datetime"


def _may_have_our_forms(work: Inspection, shape: Shape, part: Part) -> object:
    if _is_spelled_otherwise(work, shape, part) or is_secret(shape.origin):
        return True
    if part.schema.class_node(part.node):
        unknown = member_settings.options_of(work.serializer, shape.origin).get("unknown", work.serializer.unknown)
        is_computed = parts.fields_of(part)[0].node.get("computed_fields")
        return unknown == "error" or is_computed or object_classes.may_need_tags(work.mapper, shape)
    if part.kind in parts.UNIONS:
        return any(node["type"] not in parts.SCALARS for node in parts.cases(work, shape, part).values())
    if parts.is_mapping(part):
        return part.node.get("keys_schema", {"type": "any"})["type"] != "str" and "keys_schema" in part.node
    if (part.kind == "float" and work.serializer.nan_as_null) or may_have_exact_offset(work, part):
        return True
    is_typed = part.kind in (*parts.LEAVES, "enum", "literal", "url", "json") and not shows_kinds(work)
    return is_typed or part.kind in ("decimal", "complex")


def has_settings(work: Inspection, shape: Shape) -> bool:
    """Whether a `Member` is about a type, or about anything within it."""
    return _anywhere(_has_settings, work, shape)


def _leaves_out(work: Inspection, shape: Shape, part: Part) -> bool:
    is_class = part.schema.class_node(part.node) is not None
    if _has_view(work, shape, part) or (
        introspection.is_named_tuple(shape.origin) and _has_marked_members(work, shape)
    ):
        return True
    return is_class and any(member.ignore or member.write_if for member in settings.of_members(work, part).values())


def leaves_out(work: Inspection, shape: Shape) -> bool:
    """Whether a class within a type has a member that we are not to write."""
    return _anywhere(_leaves_out, work, shape)


def is_spelled_otherwise(work: Inspection, shape: Shape) -> bool:
    """Whether pydantic's own document for a type would be misread."""
    return _anywhere(_is_spelled_otherwise, work, shape)


def needs_translation(work: Inspection, shape: Shape) -> bool:
    """Whether a document of a type may hold something that pydantic would misread."""
    return work.mapper.tracks or work.mapper.hooked or _anywhere(_may_have_our_forms, work, shape)


# Our own checks, for a value that pydantic has built


def _checks_of(work: Inspection, shape: Shape, part: Part | None = None) -> list[Any]:
    steps = metadata.demands_of(parts.ours_alone(shape)).steps
    return [step for step in steps if isinstance(step, marks.Constraint) or step.holds_for_reading]


def _has_view(work: Inspection, shape: Shape, part: Part) -> bool:
    return shape.has(marks.ViewMark) or (_is_marked_view(work) and part.schema.class_node(part.node) is not None)


def has_views(work: Inspection, shape: Shape) -> bool:
    """Whether an `Exclude` or an `Only` is about a type, or about anything within it."""
    return _anywhere(_has_view, work, shape)


def checker(work: Inspection, shape: Shape, saw_input: bool = False) -> Callable[[Any], Any] | None:
    """What holds a value, and all within it, to our constraints. None if it has none.

    If pydantic `saw_input`, it may have found a member that a view leaves out in some other place, so those count too.
    """
    is_viewed = saw_input and has_views(work, shape)
    if not (is_viewed or _anywhere(_checks_of, work, shape)):
        return None
    checks = {found: _Check(work, found) for found in _reachable(work, shape)}
    for found, check in checks.items():
        inner = list(parts.within(work, found)) if work.mapper.converters.find(found) is None else []
        check.inner = [checks[each] for each in inner]
    return functools.partial(checks[shape], view=work.view or View()) if is_viewed else checks[shape]


class _Check:
    def __init__(self, work: Inspection, shape: Shape) -> None:
        self.shape, self.inner = shape, list[_Check]()
        self.steps = [Checks(s) if isinstance(s, marks.Constraint) else s for s in _checks_of(work, shape)]
        part = parts.part_of(work, shape) if shape.has(Part) or recognition.is_model(shape.origin) else None
        self.is_union = part is not None and part.kind in parts.UNIONS
        self.attributes = list(parts.members(work, shape, part)) if part and part.schema.class_node(part.node) else None
        self.is_root = part is not None and bool(part.schema.layers(part.node)[-1].get("root_model"))
        self.collection = part and parts.collection_in(shape, part)

    def __call__(self, value: Any, view: View | None = None) -> Any:
        view = None if view is None else view.with_marks(self.shape.metadata)
        for step in self.steps if value is not None else ():
            if not isinstance(step, Checks):
                step.function(value)
            elif (fault := step.fault(value)) is not None:
                raise SerializationError(fault, code="constraint")
        for step, check, item in self._parts_of(value) if value is not None and self.inner else ():
            try:
                check(item, view if not view or self.attributes is None else self._narrowed(view, step, check, value))
            except SerializationError as error:
                error.steps_outward += [] if step is None else [as_step(step)]
                raise
        return value

    def _narrowed(self, view: View, attribute: str, check: _Check, value: Any) -> View:
        if self.is_root:
            return view
        if getattr(check.shape.marked(marks.Member), "flatten", False):
            inner = view.of_flattened(attribute, self.attributes or ())
        else:
            inner = view.of_member(attribute)
        if inner is None and _was_given(value, attribute):
            raise SerializationError("the view leaves this member out, and a validator or an alias has set it")
        return inner or View()

    def _parts_of(self, value: Any) -> Iterator[tuple[Any, _Check, Any]]:
        if self.attributes is not None:
            given = getattr(value, "__pydantic_fields_set__", self.attributes)
            for attribute, check in zip(self.attributes, self.inner, strict=True):
                item = value.get(attribute) if isinstance(value, dict) else getattr(value, attribute, None)
                yield attribute, check, item if attribute in given else None
        elif self.is_union:
            ranked = [(d, at) for at, c in enumerate(self.inner) if (d := closeness(c.shape, type(value))) is not None]
            yield from [(None, self.inner[min(ranked)[1]], value)] if ranked else ()
        elif self.collection is None:
            yield None, self.inner[0], value
        elif isinstance(value, dict):
            for key, item in value.items():
                yield from ((key, self.inner[0], key), (key, self.inner[-1], item))
        elif hasattr(value, "__len__"):
            for index, item in enumerate(value):
                yield index, self.inner[min(index, len(self.inner) - 1)], item


def _was_given(value: Any, attribute: str) -> bool:
    field = getattr(value, "__dataclass_fields__", {}).get(attribute)
    if field is None:
        return attribute in getattr(value, "__pydantic_fields_set__", value)
    info = getattr(value, "__pydantic_fields__", {}).get(attribute, field)
    default = info.default_factory() if callable(info.default_factory) else info.default
    return bool(field.init and getattr(value, attribute, default) != default)
