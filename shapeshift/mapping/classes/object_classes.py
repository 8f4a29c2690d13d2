"""Which classes are the program's own, and may have subclasses that stand in for them."""

from __future__ import annotations

import enum
from typing import Any

from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._option_values import Role, TypeMode
from shapeshift.mapping import introspection
from shapeshift.mapping.collections.containers import MAPPINGS, SEQUENCES
from shapeshift.mapping.inspection import Mapper
from shapeshift.mapping.shapes import Shape, is_class
from shapeshift.mapping.values import scalars
from shapeshift.marks import POLYMORPHIC, Tagged


def is_object_class(cls: Any) -> bool:
    """Whether a class is one of the program's own, whose instances have members."""
    return (
        is_class(cls)
        and cls is not Any
        and cls not in SEQUENCES
        and cls not in MAPPINGS
        and not scalars.is_value_class(cls)
        and not issubclass(cls, (dict, enum.Enum))
        and not is_secret(cls)
        and not introspection.derives_from(cls, "sqlalchemy.Row")
        and not introspection.is_judged_value(cls)
        and not introspection.is_ours(cls)
        and cls.__module__.partition(".")[0] not in ("builtins", "numpy", "collections", "typing")
    )


def not_registered(cls: type, slot: type) -> str:
    """Why an instance of a subclass cannot be written."""
    return (
        f"{cls.__name__} is not registered as a kind of {slot.__name__}; pass types=[{cls.__name__}] to the serializer"
    )


def may_need_tags(mapper: Mapper, shape: Shape) -> bool:
    """Whether a class's own codec is not enough for a slot that is declared as it."""
    cls, mode = shape.origin, mapper.serializer.type_mode
    if not is_object_class(cls) or shape.has(Tagged):
        return False
    if mode is TypeMode.AGGRESSIVE or introspection.is_abstract(cls) or mapper.registry.census is not None:
        return True
    if mode is TypeMode.NONE:
        return mapper.serializer.role is Role.STORAGE
    return len(mapper.registry.admitted(cls)) > 1 or getattr(cls, POLYMORPHIC, False)
