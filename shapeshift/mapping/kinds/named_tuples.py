"""`NamedTuple` and `namedtuple`."""

from __future__ import annotations

from shapeshift.mapping import introspection
from shapeshift.mapping.kinds.structure import NO_DEFAULT, Field, Structure
from shapeshift.mapping.scopes import ClassScopes

claims = introspection.is_named_tuple


def describe(scopes: ClassScopes) -> Structure:
    defaults = scopes.cls._field_defaults
    fields = [
        Field(name, scopes.declared(name), name, defaults.get(name, NO_DEFAULT), optional=name in defaults)
        for name in scopes.cls._fields
    ]
    return Structure(fields, "tuple")
