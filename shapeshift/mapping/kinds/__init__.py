"""One module for each way of declaring a class.

Each has `claims(cls)`, which says whether a class is its own, and `describe(scopes)`, which gives a `Structure`:
the members, how an instance is built from them, and how it is taken apart. None imports its library.
"""

import sys
from collections.abc import Mapping
from typing import Any

from shapeshift._lazy import LazyModule
from shapeshift.mapping.kinds.structure import Structure
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import Shape

# The first that claims a class has it. SQLAlchemy makes dataclasses of its own. Each comes with the module
# that a program must have imported to have such a class.
_KINDS: tuple[tuple[Any, str], ...] = (
    (LazyModule("mapping.kinds.typed_dicts"), "typing"),
    (LazyModule("mapping.kinds.named_tuples"), "collections"),
    (LazyModule("mapping.kinds.msgspec_structs"), "msgspec"),
    (LazyModule("mapping.kinds.sqlalchemy_classes"), "sqlalchemy"),
    (LazyModule("mapping.kinds.attrs_classes"), "attr"),
    (LazyModule("mapping.kinds.data_classes"), "dataclasses"),
    (LazyModule("mapping.kinds.plain_classes"), "builtins"),
)


def describe(shape: Shape, supplied: Mapping[str, Any]) -> Structure:
    """The structure of a class, with the type arguments of the shape in place."""
    kind = next(kind for kind, library in _KINDS if library in sys.modules and kind.claims(shape.origin))
    structure: Structure = kind.describe(ClassScopes(shape, supplied))
    return structure
