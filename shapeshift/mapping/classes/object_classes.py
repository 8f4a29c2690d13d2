"""Which classes are the program's own, and may have subclasses that stand in for them."""

from __future__ import annotations

import enum
from typing import Any

from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift.mapping import introspection
from shapeshift.mapping.collections.containers import MAPPINGS, SEQUENCES
from shapeshift.mapping.shapes import is_class
from shapeshift.mapping.values import scalars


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
        and not introspection.is_pydantic_type(cls)
        and not introspection.is_ours(cls)
        and cls.__module__.partition(".")[0] not in ("builtins", "numpy", "collections", "typing")
    )


def not_registered(cls: type, slot: type) -> str:
    """Why an instance of a subclass cannot be written."""
    return (
        f"{cls.__name__} is not registered as a kind of {slot.__name__}; pass types=[{cls.__name__}] to the serializer"
    )
