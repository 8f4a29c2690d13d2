"""What has been said of a class and of its members, in annotations, decorators and the serializer's options."""

from __future__ import annotations

import dataclasses
from typing import Any, Union

from shapeshift import marks
from shapeshift._format_base import Format
from shapeshift._option_values import Role
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import converter_lookup
from shapeshift.mapping.inspection import Mapper
from shapeshift.mapping.kinds.structure import Field, Structure
from shapeshift.mapping.scopes import ClassScopes, own_annotations
from shapeshift.mapping.shapes import ANY, NONE, Shape, UnmappableError, union_of
from shapeshift.marks import ClassOptions, CollectUnknown, Member
from shapeshift.unset import UNSET, Unset

_DEFAULT_SETTINGS = Member()


def check_settings(serializer: Format) -> None:
    """Raises unless `members=` and `classes=` have the right form."""
    for cls, settings in serializer.members.items():
        if not isinstance(cls, type) or not all(isinstance(member, Member) for member in settings.values()):
            raise TypeError('members must map each class to its settings, as in {Order: {"id": Member(name="no")}}')
    for cls, options in serializer.classes.items():
        if not isinstance(cls, type) or not isinstance(options, ClassOptions):
            raise TypeError("classes must map each class to its options, as in {Order: class_options(...)}")


def options_of(serializer: Format, cls: type) -> ClassOptions:
    """A class's options, with those that it inherits."""
    options = ClassOptions()
    for base in reversed(cls.__mro__):
        options = options.overridden_by(vars(base).get(marks.OPTIONS)).overridden_by(serializer.classes.get(base))
    return options


def given_settings(serializer: Format, cls: type) -> dict[str, Member]:
    """What `members=` has for a class and its bases."""
    return {name: given for base in reversed(cls.__mro__) for name, given in serializer.members.get(base, {}).items()}


def check_attributes(serializer: Format, cls: type, found: Structure) -> None:
    """Raises if `members=` has settings for what is not a member."""
    own = serializer.members.get(cls, {})
    # Only an instance can show what other attributes a plain class has, so any of those can be ignored.
    strangers = {name for name, settings in own.items() if not (settings.ignore and found.other_state)}
    strangers -= {field.attribute for field in found.fields}
    if strangers:
        raise UnmappableError(f"members= has settings for {min(strangers)}, which is not a member of {cls.__name__}")


def add_computed(mapper: Mapper, shape: Shape, found: Structure, given: dict[str, Member]) -> None:
    """Adds the properties that are members."""
    by_attribute = {field.attribute: field for field in found.fields}
    owners = {name: base for base in reversed(shape.origin.__mro__[:-1]) for name in vars(base)}
    for name, owner in owners.items():
        descriptor = vars(owner)[name]
        if not isinstance(descriptor, marks.computed) and not (name in given and given[name].computed):
            continue
        if name in by_attribute:
            given[name] = given.get(name, _DEFAULT_SETTINGS).replace(computed=True)
            continue
        getter = getattr(descriptor, "fget", None) or getattr(descriptor, "func", None)
        annotation = own_annotations(getter).get("return", Any) if hasattr(getter, "__code__") else ANY
        declared = ClassScopes(shape, mapper.scope.supplied).later(owner, annotation)
        found.fields.append(Field(name, declared, None, optional=True, role="derived"))
        found.transparent = False


def resolve(mapper: Mapper, field: Field, given: Member | None) -> tuple[Field, Shape, Member]:
    """A member as its settings leave it, its type without them, and those settings."""
    if given is not None and given.ignore:
        return field, ANY, given
    shape, settings = _lift_settings(mapper, field.shape())
    settings = _merged(settings, given)
    shape, may_be_unset = _without_unset(mapper, shape)
    if may_be_unset and not field.optional and field.default is NO_DEFAULT and field.factory is None:
        field = dataclasses.replace(field, default=UNSET)
    is_withheld = mapper.serializer.role is Role.REQUEST and field.role == "state" and field.parameter is None
    if settings.computed and field.is_stored:
        # Nothing would compute it again, since loading runs no constructor.
        settings = settings.replace(computed=False)
    if settings.computed or is_withheld:
        if field.parameter is not None and not field.optional:
            raise UnmappableError("it is computed, and the constructor requires it; give it a default, or init=False")
        field = dataclasses.replace(field, role="derived", parameter=None, optional=True, assigned_too=False)
    return field, shape, settings


def outside_a_class(mapper: Mapper, shape: Shape) -> tuple[Shape, Member]:
    """The same for a parameter: its type, which keeps only its converter, and its settings."""
    _, shape, settings = resolve(mapper, Field("", lambda: shape, None, optional=True), None)
    return shape if settings.converter is None else shape.with_marks(Member(converter=settings.converter)), settings


def flattens(mapper: Mapper, field: Field, given: Member | None) -> bool:
    """Whether a member is flattened. A fault in its type is left for when it is mapped."""
    try:
        _, shape, settings = resolve(mapper, field, given)
    except UnmappableError:
        return False
    return settings.flatten and not settings.ignore and shape.origin is not dict


def _without_unset(mapper: Mapper, shape: Shape) -> tuple[Shape, bool]:
    meant = mapper.scope.expand(shape) if mapper.converters.find(shape) is None else None
    whole = shape if meant is None else meant
    if whole.origin is not Union or Shape(Unset) not in whole.args:
        return shape, False
    return union_of([case for case in whole.args if case != Shape(Unset)]).with_marks(*whole.metadata), True


def _lift_settings(mapper: Mapper, shape: Shape) -> tuple[Shape, Member]:
    """Takes the `Member` out of a type, also from behind an alias or inside a union."""
    meant = mapper.scope.expand(shape) if mapper.converters.find(shape) is None else None
    if meant is not None and (meant.has(Member) or meant.has(CollectUnknown)):
        shape = meant
    cases = shape.args if shape.origin is Union else ()
    settings = _DEFAULT_SETTINGS
    for mark in (mark for part in (*cases, shape) for mark in part.metadata if isinstance(mark, Member)):
        settings = _merged(settings, mark)
    # A converter on one case stays there, unless the only other case is None.
    is_optional = len(cases) == 2 and NONE in cases
    lifted = (mark for part in (*(cases if is_optional else ()), shape) for mark in part.metadata)
    settings = settings.replace(converter=converter_lookup.own_converter(lifted))
    if any(case.has(Member) for case in cases):
        bare = [case.without(Member) if is_optional else _with_only_its_converter(case) for case in cases]
        shape = union_of(bare).with_marks(*shape.metadata)
    return shape.without(Member), settings


def _with_only_its_converter(case: Shape) -> Shape:
    converter = converter_lookup.own_converter(case.metadata)
    return case.without(Member).with_marks(*([] if converter is None else [Member(converter=converter)]))


def _merged(settings: Member, overrides: Member | None) -> Member:
    if overrides is None:
        return settings
    changed = {name: value for name, value in overrides._settings.items() if value != _DEFAULT_SETTINGS._settings[name]}
    return settings.replace(**changed)
