"""Any class, as all of its attributes. Those that are annotated are its members."""

import dataclasses
import functools
import sys
import types
from collections.abc import Container, Iterator
from typing import Any, Union

from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection, protocol
from shapeshift.mapping.kinds import constructors
from shapeshift.mapping.kinds.structure import Extras, Field, Structure
from shapeshift.mapping.scopes import ClassScopes, is_class_variable, own_annotations
from shapeshift.mapping.shapes import ANY, UnmappableError
from shapeshift.marks import Member

_SLOT = types.MemberDescriptorType
# What dataclasses and attrs give a class with slots.
_GENERATED = ("_dataclass_getstate", "_dataclass_setstate", "slots_getstate", "slots_setstate")


def claims(cls: type) -> bool:
    """Tuples and other libraries' classes are all state already, but for a model's private attributes."""
    if protocol.has_own_reduction(cls):
        return True
    if introspection.is_typed_dict(cls) or introspection.is_named_tuple(cls) or hasattr(cls, "_sa_class_manager"):
        return False
    if introspection.is_judged_class(cls):
        return introspection.has_private_state(cls)
    return not introspection.derives_from(cls, "msgspec.Struct")


def collection_base(cls: type) -> type | None:
    """The built-in collection that a class derives from."""
    return next((base for base in cls.__mro__ if base in protocol.COLLECTIONS), None)


def has_own(cls: type, method: str) -> bool:
    """Whether someone wrote a class's `__getstate__` or `__setstate__`."""
    code = getattr(getattr(cls, method, None), "__code__", None)
    return code is not None and code.co_name not in _GENERATED


def _saved_base(cls: type) -> Any:
    return collection_base(cls) or (types.SimpleNamespace if issubclass(cls, types.SimpleNamespace) else object)


def can_be_blank(cls: type) -> bool:
    """Whether all of an instance's state is in its attributes, and in the contents of a built-in collection."""
    return introspection.native_base(cls, _saved_base(cls)) is None


def methods_of(cls: type, is_of_reduction: bool) -> tuple[bool, bool]:
    """Whether a class's own code gives its state, and whether it takes that."""
    if is_of_reduction:
        # That of an exception only sets attributes, and would check none.
        return True, introspection.owner(cls, "__setstate__") not in (None, BaseException)
    return has_own(cls, "__getstate__"), has_own(cls, "__setstate__")


def objection_to(cls: type, name: str) -> str | None:
    """Why a document cannot give an instance an attribute that is not annotated."""
    owner = introspection.owner(cls, name)
    found = None if owner is None else vars(owner)[name]
    if name[:2] == "__" == name[-2:]:
        # One that its constructor sets is an attribute like any other.
        is_set = any(name in method.__code__.co_names for _, method in introspection.initializers(cls))
        is_set |= name == "__notes__" and issubclass(cls, BaseException)
        return None if is_set and owner is None and not name.startswith("__array") else "a dunder"
    declarer = next((base for base in cls.__mro__ if name in own_annotations(base)), None)
    if declarer is not None and is_class_variable(own_annotations(declarer)[name]):
        return "a class variable"
    if isinstance(found, property):
        return "a property"
    if hasattr(type(found), "__set__") or type(found).__name__ == "cached_property":
        return None
    return "a method" if callable(found) or hasattr(type(found), "__get__") else None


def _never_blank(cls: type) -> Any:
    raise TypeError(f"{cls.__name__} has state that no attribute shows, so it is loaded only from its reduction")


def describe(scopes: ClassScopes, given: Container[str] = (), is_of_reduction: bool = False) -> Structure:
    """A state that `is_of_reduction` has only what the class has put there, and the instance is made already."""
    cls, base = scopes.cls, _saved_base(scopes.cls)
    if not protocol.is_reduced(cls):
        introspection.refuse_native_state(cls, base)
    elif not (is_of_reduction or can_be_blank(cls)):
        return Structure([], "state", extras=Extras(lambda: ANY, vars), blank=functools.partial(_never_blank, cls))
    gets, sets = methods_of(cls, is_of_reduction)
    fields = []
    for field in constructors.annotated_attributes(scopes, cls.__mro__):
        if _is_stored(cls, field.attribute) and not (gets and sets and introspection.is_judged_class(cls)):
            field.default, field.factory = (NO_DEFAULT, None) if is_of_reduction else _default(cls, field.attribute)
            is_shared = hasattr(cls, field.attribute) and not isinstance(getattr(cls, field.attribute), _SLOT)
            has_default = field.default is not NO_DEFAULT or field.factory is not None
            # Its own methods decide what a state has, and with both of them, what each value is.
            field.optional = (is_shared and not has_default) or (sets or (gets and not has_default))
            field.is_stored = not (has_default or is_shared) or not _is_initialised(cls, field.attribute)
            field.shape = functools.partial(_as_known, field.shape, cls, field.attribute, gets and sets)
            fields.append(field)
    for field in _marked_parameters(scopes, {field.attribute for field in fields}, given):
        fields.append(dataclasses.replace(field, default=NO_DEFAULT, optional=True) if is_of_reduction else field)
    found = Structure(fields, "state", extras=Extras(lambda: ANY, vars))
    found.blank = None if base is object else functools.partial(base.__new__, cls)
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


def _as_known(shape: Any, cls: type, attribute: str, has_own_state: bool) -> Any:
    """A type that its module imports for a type checker alone says nothing of a value. A mark must still be seen."""
    try:
        return _only_marks(shape) if has_own_state else shape()
    except UnmappableError:
        owner = next(base for base in cls.__mro__ if attribute in own_annotations(base))
        is_hidden = has_own_state or protocol.is_reduced(cls)
        # A library may give its classes the name of its top module.
        spaces = [found.__globals__ for found in vars(owner).values() if isinstance(found, types.FunctionType)]
        is_hidden |= hasattr(sys.modules.get(owner.__module__), "TYPE_CHECKING")
        package = owner.__module__.partition(".")[0]
        is_hidden |= any("TYPE_CHECKING" in space for space in spaces if space.get("__name__", "").startswith(package))
        if not is_hidden or "Annotated[" in str(own_annotations(owner)[attribute]):
            raise
        return ANY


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


def _is_initialised(cls: Any, attribute: str) -> bool:
    """False for a field that the constructor works out."""
    fields = getattr(cls, "__dataclass_fields__", None) or {f.name: f for f in getattr(cls, "__attrs_attrs__", ())}
    return bool(getattr(fields.get(attribute), "init", True))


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
