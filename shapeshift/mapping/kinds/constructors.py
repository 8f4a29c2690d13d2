"""The members of a class whose constructor somebody wrote, for the kinds that can have one."""

import dataclasses
import inspect
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from shapeshift._core import user_code
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds.structure import Field, OtherState, Structure
from shapeshift.mapping.scopes import ClassScopes, is_class_variable, own_annotations
from shapeshift.mapping.shapes import NoMappingError, UnmappableError

_OR_CONVERT = "or pass a converter or a Surrogate for the class in converters="


def annotated_attributes(scopes: ClassScopes, bases: tuple[type, ...]) -> Iterator[Field]:
    """What the bodies of some classes declare."""
    annotations = {
        name: annotation
        for base in reversed(bases)
        if not introspection.is_protocol(base)
        for name, annotation in own_annotations(base).items()
    }
    for name, annotation in annotations.items():
        if not is_class_variable(annotation):
            yield Field(name, scopes.declared(name), None, optional=True)


def stores_plainly(cls: type, fields: list[Field]) -> bool:
    """Whether a blank instance can be made, and has a slot or a `__dict__` entry for each field."""
    descriptors = [user_code.data_descriptor(cls, field.attribute) for field in fields]
    return introspection.allocates(cls) and all(
        isinstance(found, types.MemberDescriptorType) if found else cls.__dictoffset__ for found in descriptors
    )


def of_decorated(scopes: ClassScopes, found: Structure, fields_name: str, generated: bool) -> Structure:
    """The structure that a decorator gave a class, unless the class or a subclass has gone its own way."""
    cls = scopes.cls
    decorated = introspection.owner(cls, fields_name)
    if not generated or introspection.owner(cls, "__init__") is not decorated:
        return by_signature(scopes, found.fields, decorated is not cls)
    # A subclass that lacks the decorator has annotations that look like fields, and are not.
    added = {field.attribute for field in annotated_attributes(scopes, cls.__mro__[: cls.__mro__.index(decorated)])}
    if added - {field.attribute for field in found.fields}:
        found.other_state = OtherState("decorate this class as its base is", _harmless(cls, found.fields))
    return found


def by_signature(scopes: ClassScopes, declared: list[Field], adds_members: bool) -> Structure:
    """Members that the constructor does not take are assigned afterwards.

    With `adds_members`, its other parameters are members too, and an instance may have any other attribute.
    """
    cls = scopes.cls
    name = "__new__" if cls.__init__ is object.__init__ and cls.__new__ is not object.__new__ else "__init__"
    owner = introspection.owner(cls, name) or cls
    constructor = inspect.unwrap(getattr(cls, name))
    written = isinstance(constructor, types.FunctionType) and constructor.__module__ != "typing"
    if not written and not declared and not dataclasses.is_dataclass(cls):
        raise NoMappingError(
            f"{cls.__name__} declares no members; make it a dataclass, give it an annotated __init__, {_OR_CONVERT}"
        )
    annotations = own_annotations(constructor) if written else {}
    parameters = parameters_of(constructor) if written else []
    by_parameter = {field.parameter or field.attribute: field for field in declared}
    inherited = {field.attribute: field for field in _inherited_parameters(scopes) if adds_members}
    for known in (*by_parameter, *(field.attribute for field in declared), *(p.name for p in parameters)):
        inherited.pop(known, None)
    taken: dict[str, Field] = {}
    for parameter in parameters:
        optional = parameter.default is not parameter.empty
        default = parameter.default if optional else NO_DEFAULT
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            if inherited or not declared:
                raise UnmappableError(
                    f"{cls.__name__}.{name} takes {parameter}, so its members cannot be known; "
                    f"name each parameter, {_OR_CONVERT}"
                )
            if parameter.kind is parameter.VAR_KEYWORD:
                taken |= {field.attribute: field for field in _by_keyword(cls, by_parameter.values())}
        elif (field := _pop_declared(by_parameter, parameter.name, cls)) is not None:
            taken[field.attribute] = field = dataclasses.replace(field, parameter=parameter.name, optional=optional)
            if optional:
                field.default, field.factory = default, None
        elif adds_members and parameter.name in annotations:
            shape = scopes.later(owner, annotations[parameter.name])
            taken[parameter.name] = Field(parameter.name, shape, parameter.name, default, None, optional)
        elif adds_members or not optional:
            lack = "has no annotation" if adds_members else "is not a field"
            raise UnmappableError(
                f"the parameter {parameter.name} of {cls.__name__}.{name} {lack}; declare it, {_OR_CONVERT}"
            )
    assigned = {
        field.attribute: dataclasses.replace(field, parameter=None, optional=True)
        for field in (*declared, *inherited.values())
        if field.role == "state"
    }
    # A dataclass keeps the order of its fields, and any other class that of its parameters.
    in_order = assigned | taken if dataclasses.is_dataclass(cls) else taken | assigned | taken
    positional_only = tuple((p.name, p.default) for p in parameters if p.kind is p.POSITIONAL_ONLY)
    found = Structure(list(in_order.values()), hand_written=written, positional_only=positional_only)
    if adds_members:
        found.other_state = OtherState("annotate it in the class body", _harmless(cls, found.fields))
    return found


def parameters_of(constructor: Any) -> list[inspect.Parameter]:
    """Those after `self`."""
    if sys.version_info >= (3, 14):
        import annotationlib

        signature = inspect.signature(constructor, annotation_format=annotationlib.Format.FORWARDREF)
    else:
        signature = inspect.signature(constructor)
    return list(signature.parameters.values())[1:]


def _pop_declared(by_parameter: dict[str, Field], name: str, cls: type) -> Field | None:
    """The annotated attribute that keeps a parameter, under its own name or a private one."""
    if name in by_parameter:
        return by_parameter.pop(name)
    if f"_{name}" in by_parameter:
        return dataclasses.replace(by_parameter.pop(f"_{name}"), public_alias=name)
    mangled = min(by_parameter.keys() & introspection.private_spellings(cls, name), default=None)
    return None if mangled is None else dataclasses.replace(by_parameter.pop(mangled), public_name=name)


def _inherited_parameters(scopes: ClassScopes) -> Iterator[Field]:
    """What the constructors of the bases take, and have an attribute for. The class's own need not take it."""
    for base, method in list(introspection.initializers(scopes.cls))[1:]:
        for name, annotation in own_annotations(method).items():
            if name in method.__code__.co_names and not callable(getattr(scopes.cls, name, None)):
                yield Field(name, scopes.later(base, annotation), None, optional=True)


def _by_keyword(cls: type, fields: Iterable[Field]) -> Iterator[Field]:
    """The members that go to a constructor's **keywords."""
    # A constructor that calls the next passes its keywords on, perhaps to `object`, which takes none.
    reader = None
    for _, method in introspection.initializers(cls):
        if not method.__code__.co_flags & inspect.CO_VARKEYWORDS:
            break
        if "__init__" not in method.__code__.co_names:
            reader = method.__code__
            break
    for field in fields:
        if field.parameter:
            yield field
        elif reader is not None and field.role == "state":
            asked_for = field.attribute in reader.co_consts
            yield dataclasses.replace(field, parameter=field.attribute, assigned_too=not asked_for)


def _harmless(cls: type, fields: list[Field]) -> frozenset[str]:
    """The values of cached properties, and the attributes behind members that are public properties."""
    names = {
        name for base in cls.__mro__ for name, found in vars(base).items() if type(found).__name__ == "cached_property"
    }
    for name in (field.attribute for field in fields if not field.attribute.startswith("_")):
        descriptor = user_code.data_descriptor(cls, name)
        if descriptor is None or isinstance(descriptor, types.MemberDescriptorType):
            continue
        names |= introspection.private_spellings(cls, name)
        getter = getattr(descriptor, "fget", None)
        if isinstance(getter, types.FunctionType) and len(getter.__code__.co_names) == 1:
            names.update(getter.__code__.co_names)
    return frozenset(names)
