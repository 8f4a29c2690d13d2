"""What the mapping has decided about one member or element."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, messages, user_code
from shapeshift._core.primitives.members import MemberTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift._core.codecs.omission import Omission
    from shapeshift._core.wire.codec import Codec

# What stands in for a member that the input lacks, unless it is the default itself or a Factory.
REQUIRED: Any = object()
ABSENT: Any = object()


class Factory:
    """A default that is made afresh for each instance."""

    def __init__(self, make: Callable[[], object]) -> None:
        self.make = make
        self.is_built_in = make is list or make is dict or make is set


class MemberPlan:
    """One member on the wire."""

    def __init__(self, attribute: str, name: str) -> None:
        self.attribute = attribute
        self.name = sys.intern(str.__str__(name))  # Plain data is matched to its names by identity first.
        self.aliases: Sequence[str] = ()
        self.filler = REQUIRED
        self.parameter: str | None = attribute
        self.assigned = False  # After construction, whether or not the constructor took it.
        self.written = True
        self.leads = False  # It stays first when the others are sorted.
        self.take: Callable[[Any], Any] | None = None  # Gives its value, or ABSENT, in place of the attribute.
        self.omit: Omission | None = None
        self.codec: Codec = None  # type: ignore[assignment]

    def kinds(self) -> int:
        """Those of its codec."""
        return 0 if self.codec is None else self.codec.kinds

    def scalars(self) -> int:
        """Those of its codec."""
        return 0 if self.codec is None else self.codec.scalars

    def constant(self) -> tuple[Any, ...]:
        """What stands in for it in every instance that lacks it, if anything does."""
        return () if self.filler is REQUIRED or type(self.filler) is Factory else (self.filler,)

    def omitted(self) -> tuple[Any, ...]:
        """An object that is surely left out, if there is one."""
        return () if self.omit is None else self.omit.omitted()


def bare_table(cls: type, attributes: Sequence[str]) -> MemberTable:
    """A table for getting and setting some attributes, which have no names on the wire."""
    return MemberTable(cls, [MemberPlan(name, name) for name in attributes], [None] * len(attributes))


def element_table(codecs: Sequence[Codec]) -> MemberTable:
    """A table for the elements of a tuple."""
    elements = [MemberPlan("", "") for _ in codecs]
    for element, codec in zip(elements, codecs, strict=True):
        element.codec = codec
    return MemberTable(tuple, elements, [None] * len(elements))


def take_constant(constant: Any, instance: Any) -> Any:
    """A `take`, once it is given its first argument."""
    return constant


def take_if_set(attribute: str, instance: Any) -> Any:
    """The same, for a class that gives None for an attribute that was never set."""
    value = user_code.get(instance, attribute)
    return ABSENT if value is None and attribute not in vars(instance) else value


def take_if_given(record: str, attribute: str, take: Callable[[Any], Any] | None, instance: Any) -> Any:
    """The same, for a class that has a `record` of the members that it was given."""
    if attribute not in user_code.get(instance, record):
        return ABSENT
    return user_code.get(instance, attribute) if take is None else take(instance)


def take_stored(attribute: str, instance: Any) -> Any:
    """The same, going round whatever the class has for getting an attribute."""
    return vars(instance).get(attribute, ABSENT)


def missing_member(label: str, name: str, strays: Sequence[str] = ()) -> errors.SerializationError:
    """A map lacks a member that has no default. `strays` are the names in it that are no member's."""
    close = _nearest(name, strays)
    hint = "" if close is None else f"; it has {messages.quote(close)}: did you mean {messages.quote(name)}?"
    error = errors.SerializationError(f"missing required member {messages.quote(name)} of {label}{hint}", (), "missing")
    error.member = name
    return error


def _nearest(name: str, others: Sequence[str]) -> str | None:
    if not others:
        return None
    from difflib import get_close_matches

    by_spelling = {other[:100].lower(): other for other in others[:1000]}
    close = get_close_matches(name[:100].lower(), by_spelling, 1)
    return by_spelling[close[0]] if close else None


def unknown_member(label: str, name: str, known: Sequence[str], path: Sequence[Any] = ()) -> errors.SerializationError:
    """A map has a member that its class lacks."""
    close = _nearest(name, known)
    hint = f"{label} has {', '.join(known) or 'none'}." if close is None else f"did you mean {messages.quote(close)}?"
    return errors.SerializationError(f"unknown member; {hint}", path, "unknown")
