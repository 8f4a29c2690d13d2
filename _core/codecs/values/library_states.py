"""`random.Random`, `array.array` and `range`, as plain values and back."""

from __future__ import annotations

from typing import Any


def generator_from(cls: Any, state: tuple[Any, ...]) -> Any:
    """A generator in a state that `getstate` gave."""
    generator = cls(0)
    generator.setstate(state)
    return generator


def array_parts(array: Any) -> tuple[str, list[Any]]:
    """Its type code and its elements."""
    return array.typecode, array.tolist()


def array_from(cls: Any, parts: tuple[str, list[Any]]) -> Any:
    """The inverse."""
    try:
        return cls(*parts)
    except TypeError as error:
        raise ValueError from error


def range_from(cls: Any, bounds: tuple[int, int, int]) -> Any:
    """A range with this start, stop and step."""
    return cls(*bounds)
