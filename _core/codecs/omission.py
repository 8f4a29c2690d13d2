"""The test that leaves a member out."""

from __future__ import annotations

import collections
import enum
from collections.abc import Callable
from typing import Any

from shapeshift._core import user_code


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
    if hasattr(cls, "__dataclass_fields__"):
        import dataclasses

        return all(same(getattr(value, f.name), getattr(default, f.name)) for f in dataclasses.fields(value))
    return (value == default) is True and repr(value) == repr(default)


class Omission:
    """When one member is left out: if its class says so, if it is None or at its default, or unless `write_if`."""

    def __init__(self, attribute: str) -> None:
        self.attribute = attribute
        self.by_class: Callable[[Any], object] | None = None
        self.if_none = self.if_default = False
        self.default_value: Any = None
        self.write_if: Callable[[Any], object] | None = None

    def __call__(self, value: Any) -> bool:
        if (self.by_class is not None and self.by_class(value)) or (self.if_none and value is None):
            return True
        if self.if_default and user_code.call(
            same, f"comparing {self.attribute} with its default", value, self.default_value
        ):
            return True
        return self.write_if is not None and not user_code.call(self.write_if, f"write_if of {self.attribute}", value)
