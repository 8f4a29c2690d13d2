"""Checks that a declaration asks for and a `Constraint` cannot express."""

from __future__ import annotations

import functools
import math
import operator
import types
from collections.abc import Callable
from typing import Any

from shapeshift._core import user_code
from shapeshift._core.errors import SerializationError


def check_predicate(predicate: Callable[[Any], object], value: Any) -> Any:
    name = getattr(predicate, "__qualname__", type(predicate).__name__)
    if value is not None and not user_code.call(predicate, f"the predicate {name}", value):
        raise SerializationError(f"the value fails the predicate {name}", code="constraint")
    return value


def check_zone(zone: Any, value: Any) -> Any:
    """None asks for a naive value, and an ellipsis for any aware one."""
    offset = value.utcoffset() if hasattr(value, "utcoffset") else None
    fits = offset is None if zone is None else offset is not None and (zone is ... or offset == zone.utcoffset(None))
    if value is not None and not fits:
        wanted = "no time zone" if zone is None else "a time zone" if zone is ... else f"the time zone {zone}"
        raise SerializationError(f"the value must have {wanted}", code="constraint")
    return value


def check_finite(value: Any) -> Any:
    finite = value.is_finite() if hasattr(value, "is_finite") else not isinstance(value, float) or math.isfinite(value)
    if not finite:
        raise SerializationError("the value must be finite", code="constraint")
    return value


def _is_same_function(one: Any, other: Any) -> bool:
    """A default factory makes its lambda anew for each instance."""
    if isinstance(one, functools.partial) and isinstance(other, functools.partial):
        return _is_same_function(one.func, other.func) and (one.args, one.keywords) == (other.args, other.keywords)
    if isinstance(one, types.FunctionType) and isinstance(other, types.FunctionType):
        parts = operator.attrgetter("__defaults__", "__kwdefaults__", "__closure__", "__module__")
        code = operator.attrgetter("co_code", "co_consts", "co_names")
        return one is other or (code(one.__code__), parts(one)) == (code(other.__code__), parts(other))
    return bool(one == other)


def check_factory(expected: Any, found: Any) -> None:
    if not _is_same_function(found, expected):
        raise SerializationError(
            f"this defaultdict would read back with the factory {getattr(expected, '__name__', expected)}; give its "
            "member a default with the same factory, declare the value type that its factory makes, or declare a dict"
        )
