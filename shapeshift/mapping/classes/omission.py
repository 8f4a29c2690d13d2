"""When a member is left out. It never is, unless the user asks, where it would not read back as it was."""

from __future__ import annotations

import collections
from typing import Any

from shapeshift._core.codecs.omission import Omission
from shapeshift._core.tokens import Token
from shapeshift._option_values import Role
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping.describing import first_tokens
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds.structure import Field
from shapeshift.mapping.values import constraints
from shapeshift.marks import Member
from shapeshift.unset import UNSET

# Factories that are known to give the same value every time.
_STEADY_FACTORIES = (list, dict, set, frozenset, tuple, str, bytes, bytearray, int, float, bool)
_STEADY_FACTORIES += (collections.deque, collections.OrderedDict, collections.Counter)  # type: ignore[assignment]


def _steady_default(field: Field, tracks: bool) -> Any:
    if field.factory is None:
        return field.default
    # With references on, an empty list may be shared, and leaving it out would lose that.
    steady = field.factory in _STEADY_FACTORIES and not tracks
    return field.factory() if steady else NO_DEFAULT


def cannot_write_default(field: Field, contract: Any) -> bool:
    """Whether reading would refuse a member's default, which it can then reach only by its absence."""
    default = _steady_default(field, False)
    if field.writes_any_default:
        return default is UNSET
    if default is None and field.unchecked_default:
        return Token.NULL not in first_tokens(contract, False)[1]
    return default is UNSET or (default is not NO_DEFAULT and constraints.breaks(contract, default))


def omission(field: Field, settings: Member, contract: Any, omit_defaults: bool, work: Inspection) -> Omission | None:
    """When a member is left out, or None if it is always written."""
    tracks, has_null = work.mapper.tracks, work.serializer.has_null
    default = _steady_default(field, tracks) if omit_defaults and field.parameter and field.optional else NO_DEFAULT
    must_omit = cannot_write_default(field, contract)
    if must_omit:
        default = _steady_default(field, False)
    omit = Omission(field.attribute)
    omit.by_class, omit.write_if = field.omit, settings.write_if
    omit.if_none = (settings.omit_none or (field.default is None and not has_null)) and reads_back_none(field)
    omit.if_none |= Role.WITHOUT_NONE in work.serializer.role
    omit.is_optional = not (must_omit or omit.by_class or omit.write_if or (omit.if_none and not has_null))
    omit.if_default, omit.default_value = default is not NO_DEFAULT, default
    return omit if omit.by_class or omit.write_if or omit.if_none or omit.if_default else None


def is_tag(contract: Any) -> bool:
    """A Literal of one value is there to tell a reader what it has."""
    return bool(contract.kind == "enum" and not contract.names and len(contract.values) == 1)


def reads_back_none(field: Field) -> bool:
    """Whether the member can be None after reading a map that lacks it."""
    return field.default is None or (field.default is NO_DEFAULT and field.factory is None and not field.optional)
