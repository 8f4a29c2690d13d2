"""When a member is left out. It never is, unless the user asks, where it would not read back as it was."""

from __future__ import annotations

import collections
import dataclasses
import enum
from collections.abc import Callable
from typing import Any

from shapeshift._core import plans
from shapeshift._core.tokens import Token
from shapeshift.mapping import constraints
from shapeshift.mapping.describing import first_tokens
from shapeshift.mapping.kinds.structure import NO_DEFAULT, Field
from shapeshift.marks import Member

# Factories that are known to give the same value every time.
_STEADY_FACTORIES = (list, dict, set, frozenset, tuple, str, bytes, bytearray, int, float, bool)
_STEADY_FACTORIES += (collections.deque, collections.OrderedDict, collections.Counter)  # type: ignore[assignment]


def same(value: Any, default: Any) -> bool:
    """Whether two values would be written alike: -0.0 is not 0.0, nor Decimal("1.0") Decimal("1")."""
    if value is default:
        return True
    cls = type(value)
    if cls is not type(default) or isinstance(value, enum.Enum):
        return False
    if cls in (str, int, bytes, bytearray):
        return bool(value == default)
    if isinstance(value, (list, tuple, collections.deque)):
        return len(value) == len(default) and all(map(same, value, default))
    if isinstance(value, dict):
        return len(value) == len(default) and all(map(same, value.items(), default.items()))
    if dataclasses.is_dataclass(value):
        return all(same(getattr(value, f.name), getattr(default, f.name)) for f in dataclasses.fields(value))
    return (value == default) is True and repr(value) == repr(default)


def _steady_default(field: Field, tracks: bool) -> Any:
    if field.factory is None:
        return field.default
    # With references on, an empty list may be shared, and leaving it out would lose that.
    steady = field.factory in _STEADY_FACTORIES and not tracks
    return field.factory() if steady else NO_DEFAULT


def cannot_write_default(field: Field, contract: Any) -> bool:
    """Whether reading would refuse a member's default, which it can then reach only by its absence."""
    default = _steady_default(field, False)
    if default is None and field.unchecked_default:
        return Token.NULL not in first_tokens(contract, False)[1]
    return default is not NO_DEFAULT and constraints.breaks(contract, default)


def omission(
    field: Field, settings: Member, contract: Any, omit_defaults: bool, tracks: bool
) -> Callable[[Any], object] | None:
    """A test of a member's value that says to leave it out, or None if it is always written."""
    tests: list[Callable[[Any], object]] = [field.omit] if field.omit else []
    if settings.omit_none and reads_back_none(field):
        tests.append(lambda value: value is None)
    default = _steady_default(field, tracks) if omit_defaults and field.parameter and field.optional else NO_DEFAULT
    if cannot_write_default(field, contract):
        default = _steady_default(field, False)
    if default is not NO_DEFAULT:
        tests.append(lambda value: plans.call(same, f"comparing {field.attribute} with its default", value, default))
    if (write_if := settings.write_if) is not None:
        tests.append(lambda value: not plans.call(write_if, f"write_if of {field.attribute}", value))
    if len(tests) > 1:
        return lambda value: any(test(value) for test in tests)
    return tests[0] if tests else None


def reads_back_none(field: Field) -> bool:
    """Whether the member can be None after reading a map that lacks it."""
    return field.default is None or (field.default is NO_DEFAULT and field.factory is None and not field.optional)
