"""The test that leaves a member out."""

from __future__ import annotations

import collections
import enum
from collections.abc import Callable
from typing import Any

from shapeshift._core import messages, user_code


def same(value: Any, default_value: Any) -> bool:
    """Whether two values would be written alike: -0.0 is not 0.0, nor Decimal("1.0") Decimal("1")."""
    if value is default_value:
        return True
    cls = type(value)
    if cls is not type(default_value) or cls is bool:
        return False
    if cls is str or cls is int or cls is bytes or (cls is float and value):
        return bool(value == default_value)
    if isinstance(value, (list, tuple, collections.deque, dict)) and len(value) != len(default_value):
        return False
    if (cls is list or cls is dict or cls is tuple) and not value:
        return True
    if isinstance(value, enum.Enum):
        return False
    if isinstance(value, (list, tuple, collections.deque)):
        return all(map(same, value, default_value))
    if isinstance(value, dict):
        return all(map(same, value.items(), default_value.items()))
    if hasattr(cls, "__dataclass_fields__"):
        names = [name for name in cls.__dataclass_fields__ if hasattr(default_value, name)]
        return all(
            map(same, [getattr(value, name) for name in names], [getattr(default_value, name) for name in names])
        )
    return (value == default_value) is True and repr(value) == repr(default_value)


class Omission:
    """When one member is left out: if its class says so, if it is None or at its default, or unless `write_if`."""

    def __init__(self, attribute: str) -> None:
        self.comparing = f"comparing {attribute} with its default"
        self.asking = f"write_if of {attribute}"
        self.by_class: Callable[[Any], object] | None = None
        self.if_none = self.if_default = False
        self.default_value: Any = None
        self.write_if: Callable[[Any], object] | None = None
        # What it leaves out could be written all the same.
        self.is_optional = False

    def omitted(self) -> tuple[Any, ...]:
        """An object that is surely left out, if there is one."""
        return (self.default_value,) if self.if_default else (None,) * self.if_none

    def omits_nothing_else(self) -> bool:
        """Whether every other value is written."""
        is_unique = self.default_value is None or isinstance(self.default_value, (bool, enum.Enum))
        return self.by_class is None and self.write_if is None and (is_unique or not self.if_default)

    def applies(self, value: Any) -> bool:
        """Whether a value is left out."""
        if (self.by_class is not None and self.by_class(value)) or (self.if_none and value is None):
            return True
        if self.if_default and type(value) is type(self.default_value):
            try:
                if same(value, self.default_value):
                    return True
            except Exception as error:
                messages.raise_from_user_code(error, self.comparing)
        return self.write_if is not None and not user_code.call_on(self.write_if, self.asking, value)
