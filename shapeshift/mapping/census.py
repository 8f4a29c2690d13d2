"""What writing a value has needed of `types=`. No program sees one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from shapeshift.mapping import protocol
from shapeshift.rebuilders import Rebuilder


class Census:
    """In `types=`, it has all that is missing there noted here, where it would be refused."""

    def __init__(self) -> None:
        self.classes: dict[int, type] = {}
        self.named: dict[int, Any] = {}
        # The named values that `types=` has already.
        self.listed: dict[str, Any] = {}
        # Each function that is called, with the classes and functions among its arguments.
        self._calls: dict[int, tuple[Any, dict[int, Any]]] = {}

    def note_instance(self, value: Any) -> None:
        """For one that has been written with the name of its class."""
        if id(value) not in self.named and id(value) not in map(id, self.listed.values()):
            self.classes[id(type(value))] = type(value)

    def call(self, function: Any, needs_only_registering: bool, arguments: Iterable[Any] = ()) -> None:
        """For a reduction."""
        if needs_only_registering:
            self.classes[id(function)] = function
        else:
            self._calls.setdefault(id(function), (function, {}))[1].update({id(found): found for found in arguments})

    def missing(self) -> list[Any]:
        """By their names: classes, then other values, then rebuilders."""
        listed = {key for _, arguments in self._calls.values() for key in arguments}
        named = {key: value for key, value in self.named.items() if key not in listed}
        rebuilders = {
            key: Rebuilder(function, _sorted(arguments)) for key, (function, arguments) in self._calls.items()
        }
        called = _sorted({key: call[0] for key, call in self._calls.items()})
        return _sorted(self.classes | named) + [rebuilders[id(function)] for function in called]


def _sorted(values: dict[int, Any]) -> list[Any]:
    return sorted(values.values(), key=lambda value: (not isinstance(value, type), protocol.name_of(value) or ""))
