"""What pickle's protocol says of a class or an object. We follow it, and never read or write pickle's format."""

from __future__ import annotations

import collections
import copyreg
import types
from typing import Any

from shapeshift.mapping import introspection
from shapeshift.rebuilders import full_name

# We save the contents of these ourselves, with all that a subclass adds.
COLLECTIONS = (
    collections.OrderedDict,
    collections.defaultdict,
    collections.Counter,
    collections.deque,
    dict,
    list,
    set,
)
_NOT_OWN = (object, types.SimpleNamespace, *COLLECTIONS)
# A class of one of these has its library's mapping, whatever that library does for pickle.
_MAPPED_LIBRARIES = ("pydantic", "msgspec", "sqlalchemy", "sqlmodel")
_PROTOCOL = 4


def has_own_reduction(cls: type) -> bool:
    """Whether someone has said how an instance is rebuilt."""
    owner = introspection.owner(cls, "__reduce_ex__", "__reduce__") or object
    is_own = owner not in _NOT_OWN and owner.__module__.partition(".")[0] not in _MAPPED_LIBRARIES
    return cls in copyreg.dispatch_table or is_own


def takes_new_arguments(cls: type) -> bool:
    """Whether its `__new__` is to be given arguments."""
    return hasattr(cls, "__getnewargs_ex__") or hasattr(cls, "__getnewargs__")


def is_reduced(cls: type) -> bool:
    """Whether an instance is more than a blank one with attributes."""
    return has_own_reduction(cls) or (takes_new_arguments(cls) and not introspection.is_named_tuple(cls))


def reduce(value: Any) -> Any:
    """An object's reduction."""
    function = copyreg.dispatch_table.get(type(value))
    return value.__reduce_ex__(_PROTOCOL) if function is None else function(value)


def name_of(value: Any) -> str | None:
    """The full name of what pickle saves by its name alone, or None for anything else."""
    if isinstance(value, (type, types.FunctionType)):
        return full_name(value)
    try:
        name = reduce(value) if has_own_reduction(type(value)) else None
    except Exception:
        return None
    return full_name(value, name) if isinstance(name, str) else None
