"""attrs classes. Their constructors run their validators and converters."""

from __future__ import annotations

import sys
import types
from typing import Any

from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import constructors
from shapeshift.mapping.kinds.structure import NO_DEFAULT, Field, Structure
from shapeshift.mapping.scopes import ClassScopes

_FIELDS = "__attrs_attrs__"


def claims(cls: type) -> bool:
    nearest = introspection.owner(cls, _FIELDS, "__dataclass_fields__")
    return nearest is not None and _FIELDS in vars(nearest)


def describe(scopes: ClassScopes) -> Structure:
    cls = scopes.cls
    introspection.refuse_native_state(cls)
    init = cls.__init__
    generated = isinstance(init, types.FunctionType) and init.__code__.co_filename.startswith("<attrs generated")
    found = Structure([_field(scopes, attribute) for attribute in cls.__attrs_attrs__])
    return constructors.of_decorated(scopes, found, _FIELDS, generated)


def _field(scopes: ClassScopes, attribute: Any) -> Field:
    attrs = sys.modules["attr"]
    default = NO_DEFAULT if attribute.default is attrs.NOTHING else attribute.default
    optional = default is not NO_DEFAULT or not attribute.init
    factory = None
    if isinstance(default, attrs.Factory):
        default, factory = NO_DEFAULT, None if default.takes_self else default.factory
    shape = scopes.declared(attribute.name, attribute.type or Any)
    return Field(attribute.name, shape, attribute.alias if attribute.init else None, default, factory, optional)
