"""What is in a type, as far as that can be told without mapping it."""

from __future__ import annotations

import contextlib
import enum
from collections.abc import Iterator
from typing import Any

from shapeshift import marks
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.classes import member_settings, object_classes
from shapeshift.mapping.collections.containers import MAPPINGS, SEQUENCES
from shapeshift.mapping.inspection import Mapper
from shapeshift.mapping.pydantic import recognition
from shapeshift.mapping.scopes import ClassScopes, own_annotations
from shapeshift.mapping.shapes import Shape, UnmappableError, as_mark, is_class
from shapeshift.unset import Unset

_MARKS = (marks.Member, marks.Constraint, marks.ViewMark, marks.Tagged, marks.CollectUnknown, marks.Nested)
_MARKS += (marks.Epoch, marks.AsString, marks.Zoned, marks.Width)  # type: ignore[assignment]
_CALLBACKS = ("__before_serialize__", "__after_serialize__", "__before_deserialize__", "__after_deserialize__")


class Found(enum.Flag):
    """What a type holds, at any depth."""

    # A mark of ours, or something that the serializer has a converter or settings for.
    MARKS = enum.auto()
    # Such a mark that leaves a member out.
    HIDING = enum.auto()
    SECRET = enum.auto()
    ENUM = enum.auto()
    # A place for values of any class.
    ANYTHING = enum.auto()
    MODEL = enum.auto()
    # These two are outside any model: a class of ours, and a class or a mark with rules that only pydantic applies.
    OWN_CLASS = enum.auto()
    PYDANTICS_RULES = enum.auto()


def of_type(mapper: Mapper, declared: Any) -> Found:
    """For an annotation."""
    start = mapper.scope.shape(declared)
    if ("survey", start) not in mapper.finished:
        found, waiting, seen = Found(0), [(start, False)], set()
        for shape, is_in_model in waiting:
            if (shape, is_in_model) not in seen:
                seen.add((shape, is_in_model))
                own = _of_one(mapper, shape)
                found |= own & ~(Found.OWN_CLASS | Found.PYDANTICS_RULES) if is_in_model else own
                is_in_model |= recognition.is_model(shape.origin)
                waiting += [(inner, is_in_model) for inner in _within(mapper, shape)]
        mapper.finished["survey", start] = found
    return mapper.finished["survey", start]  # type: ignore[no-any-return]


def is_our_mark(mark: Any) -> bool:
    """Whether a piece of `Annotated` metadata is meant for this library."""
    return isinstance(as_mark(mark), _MARKS)


def _has_members(cls: Any) -> bool:
    return object_classes.is_object_class(cls) or introspection.is_typed_dict(cls) or introspection.is_named_tuple(cls)


def _of_marks(given: list[Any]) -> Found:
    found = Found.MARKS if any(map(is_our_mark, given)) else Found(0)
    for mark in given:
        if isinstance(mark, marks.ViewMark) or (isinstance(mark, marks.Member) and (mark.ignore or mark.write_if)):
            found |= Found.HIDING
        elif recognition.has_hook(mark) and not metadata.is_known(mark):
            found |= Found.PYDANTICS_RULES
    return found


def _of_one(mapper: Mapper, shape: Shape) -> Found:
    cls, found = shape.origin, _of_marks(list(shape.metadata))
    if cls is Unset or mapper.converters.find(shape) is not None:
        return found | Found.MARKS
    if cls is Any or (is_class(cls) and not shape.args and (cls in SEQUENCES or cls in MAPPINGS)):
        return found | Found.ANYTHING
    if not is_class(cls):
        return found
    if is_secret(cls) or issubclass(cls, enum.Enum):
        return found | (Found.SECRET if is_secret(cls) else Found.ENUM)
    if not _has_members(cls):
        return found | (Found.PYDANTICS_RULES if recognition.has_own_rules(cls) else Found(0))
    found |= _of_marks(list(member_settings.given_settings(mapper.serializer, cls).values()))
    has_computed = any(isinstance(part, marks.computed) for base in cls.__mro__ for part in vars(base).values())
    is_decorated = any(hasattr(cls, name) for name in (marks.POSITIONAL, marks.POLYMORPHIC, *_CALLBACKS))
    if has_computed or is_decorated or member_settings.options_of(mapper.serializer, cls) != marks.ClassOptions():
        found |= Found.MARKS
    if recognition.takes_extras(cls):
        found |= Found.ANYTHING
    if recognition.is_model(cls):
        return found | Found.MODEL
    return found | (Found.PYDANTICS_RULES if recognition.has_own_rules(cls) else Found.OWN_CLASS)


def _within(mapper: Mapper, shape: Shape) -> Iterator[Shape]:
    """The types that are directly within one. A name that is not defined hides nothing that could be mapped."""
    yield from (arg for arg in shape.args if isinstance(arg, Shape))
    with contextlib.suppress(UnmappableError):
        if (meant := mapper.scope.expand(shape.bare())) is not None:
            yield meant
    if not _has_members(shape.origin) or mapper.converters.find(shape) is not None:
        return
    scopes = ClassScopes(shape, mapper.scope.supplied)
    annotations = recognition.annotations_of(shape.origin)
    declared = [scopes.later(shape.origin, annotation) for annotation in annotations or ()]
    if annotations is None:
        owners: list[Any] = [(base, base) for base in scopes.by_class]
        owners += introspection.initializers(shape.origin)
        declared = [scopes.later(base, found) for base, owner in owners for found in own_annotations(owner).values()]
    for member in declared:
        with contextlib.suppress(UnmappableError):
            yield member()
