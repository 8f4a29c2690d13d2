"""One module for each way of declaring a class.

Each has `claims(cls)`, which says whether a class is its own, and `describe(scopes)`, which gives a `Structure`:
the members, how an instance is built from them, and how it is taken apart. None imports its library.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from shapeshift.mapping.kinds import (
    attrs_classes,
    data_classes,
    msgspec_structs,
    named_tuples,
    plain_classes,
    pydantic_classes,
    sqlalchemy_classes,
    typed_dicts,
)
from shapeshift.mapping.kinds.structure import Structure
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import Shape

# The first that claims a class has it. pydantic and SQLAlchemy make dataclasses of their own.
_KINDS: tuple[Any, ...] = (
    typed_dicts,
    named_tuples,
    pydantic_classes,
    msgspec_structs,
    sqlalchemy_classes,
    attrs_classes,
    data_classes,
    plain_classes,
)


def describe(shape: Shape, supplied: Mapping[str, Any]) -> Structure:
    """The structure of a class, with the type arguments of the shape in place."""
    kind = next(kind for kind in _KINDS if kind.claims(shape.origin))
    structure: Structure = kind.describe(ClassScopes(shape, supplied))
    return structure
