"""Any class, as all of its attributes. Those that are annotated are its members."""

import collections
import dataclasses
import functools
import types
from collections.abc import Container, Iterator
from typing import Any, Union

from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import constructors
from shapeshift.mapping.kinds.structure import Extras, Field, Structure
from shapeshift.mapping.scopes import ClassScopes, own_annotations
from shapeshift.mapping.shapes import ANY, UnmappableError
from shapeshift.marks import Member

_BASES = (collections.OrderedDict, collections.defaultdict, collections.Counter, collections.deque, dict, list, set)
_SLOT = types.MemberDescriptorType
# What dataclasses and attrs give a class with slots.
_GENERATED = ("_dataclass_getstate", "_dataclass_setstate", "slots_getstate", "slots_setstate")


def claims(cls: type) -> bool:
    """Tuples and other libraries' classes are all state already, but for a model's private attributes."""
    if introspection.is_typed_dict(cls) or introspection.is_named_tuple(cls) or hasattr(cls, "_sa_class_manager"):
        return False
    if introspection.is_judged_class(cls):
        return introspection.has_private_state(cls)
    return not introspection.derives_from(cls, "msgspec.Struct")


def collection_base(cls: type) -> type | None:
    """The built-in collection that a class derives from."""
    return next((base for base in cls.__mro__ if base in _BASES), None)


def has_own(cls: type, method: str) -> bool:
    """Whether someone wrote a class's `__getstate__` or `__setstate__`."""
    code = getattr(getattr(cls, method, None), "__code__", None)
    return code is not None and code.co_name not in _GENERATED


def describe(scopes: ClassScopes, given: Container[str] = ()) -> Structure:
    cls = scopes.cls
    base: Any = collection_base(cls) or (types.SimpleNamespace if issubclass(cls, types.SimpleNamespace) else None)
    introspection.refuse_native_state(cls, () if base is None else base.__mro__)
    gets, sets = has_own(cls, "__getstate__"), has_own(cls, "__setstate__")
    fields = []
    for field in constructors.annotated_attributes(scopes, cls.__mro__):
        if _is_stored(cls, field.attribute) and not (gets and sets and introspection.is_judged_class(cls)):
            field.default, field.factory = _default(cls, field.attribute)
            is_shared = hasattr(cls, field.attribute) and not isinstance(getattr(cls, field.attribute), _SLOT)
            has_default = field.default is not NO_DEFAULT or field.factory is not None
            # Its own methods decide what a state has, and with both of them, what each value is.
            field.optional = (is_shared and not has_default) or (sets or (gets and not has_default))
            field.shape = functools.partial(_only_marks, field.shape) if gets and sets else field.shape
            fields.append(field)
    fields += _marked_parameters(scopes, {field.attribute for field in fields}, given)
    found = Structure(fields, "state", extras=Extras(lambda: ANY, vars))
    found.blank = None if base is None else functools.partial(base.__new__, cls)
    return found


def _marked_parameters(scopes: ClassScopes, declared: set[str], given: Container[str]) -> Iterator[Field]:
    """A parameter's type is not its attribute's, but its `Member` is, and with that its default."""
    for base, method in introspection.initializers(scopes.cls):
        annotations = own_annotations(method)
        for parameter in constructors.parameters_of(method):
            name = parameter.name
            kept = {name, *introspection.private_spellings(scopes.cls, name)}.intersection(method.__code__.co_names)
            attribute, annotation = min(kept, key=len, default=name), annotations.get(name, Any)
            try:
                marks = _only_marks(scopes.later(base, annotation), False).metadata
            except UnmappableError:
                if "Member(" in str(annotation):
                    raise
                marks = ()
            if (marks or attribute in given) and attribute not in declared:
                declared.add(attribute)
                default = NO_DEFAULT if parameter.default is parameter.empty else parameter.default
                shape = functools.partial(ANY.with_marks, *marks)
                yield Field(attribute, shape, None, default, optional=default is NO_DEFAULT, name=attribute)


def _only_marks(shape: Any, is_attribute: bool = True) -> Any:
    """What a `Member` says of a type is left out, unless it stands on the whole of an attribute's."""
    whole = shape()
    return ANY.with_marks(
        *(
            mark if is_attribute and part is whole else mark.replace(converter=None, flatten=False)
            for part in (*(whole.args if whole.origin is Union else ()), whole)
            for mark in part.metadata
            if isinstance(mark, Member)
        )
    )


def _is_stored(cls: type, attribute: str) -> bool:
    """An InitVar, KW_ONLY, a dunder and a property are annotated, and are not kept."""
    if attribute[:2] == "__" == attribute[-2:] or isinstance(getattr(cls, attribute, None), property):
        return False
    owner = next(base for base in cls.__mro__ if attribute in own_annotations(base))
    if "__dataclass_fields__" in vars(owner):
        return any(field.name == attribute for field in dataclasses.fields(owner))
    return True


def _default(cls: Any, attribute: str) -> tuple[Any, Any]:
    """The default or the factory that a dataclass or an attrs class has for a field."""
    if (field := getattr(cls, "__dataclass_fields__", {}).get(attribute)) is not None:
        default = NO_DEFAULT if field.default is dataclasses.MISSING else field.default
        return default, None if field.default_factory is dataclasses.MISSING else field.default_factory
    for field in getattr(cls, "__attrs_attrs__", ()):
        if field.name == attribute and hasattr(field.default, "takes_self"):
            return NO_DEFAULT, None if field.default.takes_self else field.default.factory
        if field.name == attribute and repr(field.default) != "NOTHING":
            return field.default, None
    return NO_DEFAULT, None
