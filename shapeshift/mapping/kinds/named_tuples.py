"""`NamedTuple` and `namedtuple`."""

from typing import Any

from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds.structure import Field, Structure
from shapeshift.mapping.scopes import ClassScopes

claims = introspection.is_named_tuple


def describe(scopes: ClassScopes) -> Structure:
    defaults = scopes.cls._field_defaults
    fields = [
        Field(name, scopes.declared(name), name, defaults.get(name, NO_DEFAULT), optional=name in defaults)
        for name in scopes.cls._fields
    ]
    return Structure(fields, "tuple", transparent=_only_packs(scopes.cls))


def _only_packs(cls: Any) -> bool:
    """Whether calling the class runs nothing but the `__new__` that collections wrote."""
    is_generated = getattr(getattr(cls.__new__, "__code__", None), "co_names", None) == ("_tuple_new",)
    has_callbacks = hasattr(cls, "__after_deserialize__") or hasattr(cls, "__del__")
    return (
        is_generated and cls.__init__ is object.__init__ and type(cls).__call__ is type.__call__ and not has_callbacks
    )
