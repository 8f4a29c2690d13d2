"""The options that are a choice among a few modes."""

from __future__ import annotations

import functools
from enum import Enum, Flag, auto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class TypeMode(Enum):
    """When a value is written with the name of its type."""

    __module__ = "shapeshift"

    AUTO = "auto"
    """Where the runtime class is not the declared one, or a union needs it."""
    AGGRESSIVE = "aggressive"
    """On every object, and under `Any` on every value that would not come back as its own type."""
    NONE = "none"
    """Never."""


class References(Enum):
    """Whether an object that appears twice is written once."""

    __module__ = "shapeshift"

    OFF = "off"
    """No: each appearance is a copy."""
    REJECT_CYCLES = "reject_cycles"
    """Yes, and an object that contains itself is an error."""
    ALLOW_CYCLES = "allow_cycles"
    """Yes, and cycles come back as cycles."""


class Role(Flag):
    """What a serializer's documents are for. It is a trait of the class, so that all that derives from one has it."""

    # A value reads back as it was.
    STORAGE = 0
    # A document sets only what constructors take.
    REQUEST = auto()
    # A value is cut to its declared type, and is never read back. pydantic's classes are written as it writes them.
    RESPONSE = auto()
    # Plain data and any objects, which are to become the value of a response.
    RETURNED = auto()
    # It is all that the sources have given, so a class is not to read any of its own.
    SETTINGS = auto()

    # How a response is written.
    WITHOUT_ALIASES = auto()
    WITHOUT_NAMES = auto()
    WITHOUT_UNSET = auto()
    WITHOUT_DEFAULTS = auto()
    WITHOUT_NONE = auto()

    @functools.cache
    def given_to(self, cls: Any) -> Any:
        """A class of serializer, in this role."""
        return cls if cls.role is self else type(cls.__name__, (cls,), {"role": self, "__module__": cls.__module__})

    def for_plain_data(self) -> Role:
        """The role of `from_plain`."""
        return Role.RETURNED | (self & Role.WITHOUT_UNSET) if Role.RESPONSE in self else self


NAMINGS = ("camel", "pascal", "kebab", "snake", "upper_snake", "upper_kebab")


def require_one_of(option: str, value: object, choices: Iterable[object]) -> None:
    """Raises unless an option has one of its values."""
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        spelled = ", ".join(repr(choice) if isinstance(choice, str) else str(choice) for choice in choices)
        raise ValueError(f"{option} must be one of {spelled}, not {value!r}")
