"""What can be asked of any class, however it was declared."""

from __future__ import annotations

import abc
import inspect
import types
import typing
from collections.abc import Iterator
from typing import Any

from shapeshift.mapping.pydantic import recognition
from shapeshift.mapping.scopes import HEAP_TYPE, own_annotations
from shapeshift.mapping.shapes import NoMappingError

_IMMUTABLE_TYPE = 1 << 8
CANNOT_BE_SAVED = "leave the attribute out with Member(ignore=True) or __getstate__, or pass a converter for its class"
_POINTER_SIZE = tuple.__itemsize__
_STATELESS_BASES = (object, typing.Generic, typing.Protocol, abc.ABC)
_NOT_ASKED_FOR = ("__init__", "__subclasshook__", "__annotate__", "__annotate_func__")

# What another library validates, and so has the last word on: a class with members, and a type of single values.
is_judged_class, is_judged_value = recognition.is_model, recognition.is_value_type
masks, mask_of = recognition.masks, recognition.mask_of
has_private_state, held_by_secret = recognition.has_private_state, recognition.held_by_secret


def library_name(cls: Any) -> str:
    """A class's name with its top-level module, such as "pathlib.Path". Knowing it by this imports nothing."""
    if not isinstance(cls, type):
        return ""
    # In a sub-interpreter of CPython 3.12, the classes of datetime are those of _pydatetime.
    return f"{str(cls.__module__).partition('.')[0].replace('_pydatetime', 'datetime')}.{cls.__qualname__}"


def derives_from(cls: Any, *names: str) -> bool:
    """Whether a class or one of its bases has one of these library names."""
    return isinstance(cls, type) and any(library_name(base) in names for base in cls.__mro__)


def is_ours(cls: type) -> bool:
    """Whether a class is one that this package or a format of it offers to programs, such as `Value`."""
    return "shapeshift" in (cls.__module__, cls.__module__.rpartition(".")[0])


def is_typed_dict(cls: Any) -> bool:
    """Whether this is a TypedDict, from typing or typing_extensions."""
    return isinstance(cls, type) and issubclass(cls, dict) and hasattr(cls, "__required_keys__")


def is_named_tuple(cls: Any) -> bool:
    """Whether this is a NamedTuple or a namedtuple."""
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_field_defaults")


def is_abstract(cls: type) -> bool:
    """Whether only subclasses of this class have instances."""
    return inspect.isabstract(cls) or is_protocol(cls)


def is_protocol(cls: type) -> bool:
    """Whether this is a protocol class, rather than a class that implements one."""
    return bool(vars(cls).get("_is_protocol"))


def allocates(cls: Any) -> bool:
    """Whether calling the class is exactly `object.__new__` and then `__init__`."""
    return cls.__new__ is object.__new__ and type(cls).__call__ is type.__call__ and not is_abstract(cls)


def owner(cls: type, *names: str) -> type | None:
    """The nearest class that defines one of these names itself."""
    return next((base for base in cls.__mro__ if not vars(base).keys().isdisjoint(names)), None)


def is_native(cls: type) -> bool:
    """Whether a class is written in C."""
    return bool(cls.__flags__ & _IMMUTABLE_TYPE or not cls.__flags__ & HEAP_TYPE)


def _has_fields_in_c(cls: type, saved: type) -> bool:
    """Whether instances are larger than those of a base, by more than slots. pickle makes the same test."""
    slots = [
        found
        for base in cls.__mro__
        if "__slots__" in vars(base) and base not in saved.__mro__
        for found in vars(base).values()
    ]
    pointers = sum(type(found) is types.MemberDescriptorType for found in slots)
    pointers += (cls.__dictoffset__ > 0 >= saved.__dictoffset__) + (
        cls.__weakrefoffset__ > 0 >= saved.__weakrefoffset__
    )
    return cls.__itemsize__ != saved.__itemsize__ or cls.__basicsize__ > saved.__basicsize__ + pointers * _POINTER_SIZE


def native_base(cls: type, saved: type = object) -> type | None:
    """The class that gives another some state which no attribute shows, apart from that of the base `saved`."""
    others = [base for base in cls.__mro__ if base not in (*_STATELESS_BASES, *saved.__mro__)]
    in_c = (base for base in reversed(others) if _has_fields_in_c(base, saved if issubclass(base, saved) else object))
    return next(filter(is_native, others), None) or next(in_c, None)


def refuse_native_state(cls: type, saved: type = object) -> None:
    """Raises for a class that has one."""
    if (base := native_base(cls, saved)) is not None:
        why = "has no built-in mapping" if base is cls else f"derives from {base.__name__}, whose state would be lost"
        raise NoMappingError(f"{cls.__name__} {why}; pass a converter or a Surrogate for it in converters=")


def initializers(cls: type) -> Iterator[tuple[type, types.FunctionType]]:
    """Each `__init__` that is written in Python, with its class, the nearest first."""
    for base in cls.__mro__:
        method = inspect.unwrap(vars(base)["__init__"]) if "__init__" in vars(base) else None
        if isinstance(method, types.FunctionType) and method.__module__ != "typing":
            yield base, method


def has_members_of(cls: type, protocol: type) -> bool:
    """Whether an instance of a class can be expected to have the attributes and methods that a protocol asks for."""
    bases = [base for base in protocol.__mro__ if base not in _STATELESS_BASES]
    methods = {
        name
        for base in bases
        for name, value in vars(base).items()
        if isinstance(value, (types.FunctionType, property)) and name not in _NOT_ASKED_FOR
    }
    mentioned = (method.__code__.co_names for _, method in initializers(cls))
    return methods.union(*map(own_annotations, bases)) <= set(dir(cls)).union(
        *mentioned, *map(own_annotations, cls.__mro__)
    )


def private_spellings(cls: type, name: str) -> set[str]:
    """The attributes that `self._name` and `self.__name` stand for in a class or its bases."""
    return {f"_{name}", *(f"_{base.__name__.lstrip('_')}__{name}" for base in cls.__mro__)}
