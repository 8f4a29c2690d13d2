"""The classes, functions and single objects that a saved file may name, and those of them that it may call."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from shapeshift._core import messages
from shapeshift._core.errors import SerializationError
from shapeshift.mapping import introspection, protocol
from shapeshift.mapping.registry import Registry
from shapeshift.rebuilders import objection_to


def _refusal(reason: str) -> SerializationError:
    return SerializationError(reason, code="tag")


def is_callable_class(cls: Any) -> bool:
    """Whether registering a class is enough for a file to call it. An array's constructor takes raw memory."""
    is_class = isinstance(cls, type) and not introspection.derives_from(
        cls, "numpy.ndarray", "numpy.generic", "numpy.dtype"
    )
    return is_class and protocol.has_own_reduction(cls) and objection_to(cls) is None


class NamedValues:
    """For one registry. While that takes a census, what would be refused is noted and let through."""

    def __init__(self, registry: Registry) -> None:
        self.census, self.registry = registry.census, registry
        self.by_name: dict[str, Any] = registry.values | registry.by_name(registry.admitted(None))
        # For each function that has been allowed, by `id()`: itself and its name.
        self._callees: dict[tuple[int, type | None], tuple[Any, str]] = {}
        self.names = {id(value): name for name, value in reversed(self.by_name.items())}
        self.names |= {id(cls): registry.names_of(cls)[0] for cls in registry.admitted(None)}

    def name_of(self, value: Any) -> str:
        """For a value that is saved by its name."""
        name = self.names.get(id(value))
        if name is not None:
            return name
        name = protocol.name_of(value)
        if name is None or name.endswith("<lambda>"):
            what = "lambda" if name else type(value).__name__
            raise SerializationError(f"this {what} has no name to be saved by; {introspection.CANNOT_BE_SAVED}")
        if self.census is None:
            raise _refusal(f"{name} is not registered, so it could not be loaded; pass it in types=")
        self.census.named[id(value)] = value
        return name

    def value_named(self, name: str) -> Any:
        """The inverse."""
        if name not in self.by_name:
            raise _refusal(f"{messages.quote(name)} is not in types=, so a file cannot name it")
        return self.by_name[name]

    def may_call(self, function: Any, own: type | None) -> bool:
        """`own` is the class that is being rebuilt, which may be only declared."""
        is_known = function is own or (isinstance(function, type) and function in self.registry.admitted(None))
        return id(function) in self.registry.rebuilders or (is_known and is_callable_class(function))

    def callee_name(self, function: Any, own: type | None, label: str) -> str:
        """For what a reduction asks to be called."""
        if (known := self._callees.get((id(function), own))) is not None:
            return known[1]
        if (objection := objection_to(function)) is not None:
            name = getattr(function, "__qualname__", type(function).__name__)
            raise SerializationError(f"{label} is rebuilt by {name}, which {objection}; pass a converter for it")
        name = self.names.get(id(function)) or protocol.name_of(function)
        if name is None or name.endswith("<lambda>"):
            raise SerializationError(f"{label} is rebuilt by a function that has no name; pass a converter for it")
        if not self.may_call(function, own):
            if self.census is None:
                raise _refusal(
                    f"{label} is rebuilt by {name}, which is not registered; pass Rebuilder({name}) in types="
                )
            self.census.call(function, is_callable_class(function))
        else:
            self._callees[id(function), own] = function, name
        return name

    def callee_named(self, name: str | None, own: type | None) -> Any:
        """The inverse. With no name, it is the class itself."""
        function = own if name is None else self.value_named(name)
        if (id(function), own) in self._callees:
            return function
        if not self.may_call(function, own):
            raise _refusal(
                f"a file cannot call {messages.quote(protocol.name_of(function) or '')}, which is no Rebuilder"
            )
        self.callee_name(function, own, "")
        return function

    def admitted_by(self, function: Any) -> Collection[int]:
        """The `id()` of each class and function that may be among its arguments."""
        return self.registry.rebuilders.get(id(function), ())

    def refuse_arguments(self, function: Any, found: list[Any]) -> None:
        """For those that may not."""
        if self.census is None:
            name, others = protocol.name_of(function), ", ".join(sorted(str(protocol.name_of(item)) for item in found))
            raise _refusal(
                f"{others} is not registered as an argument of {name}; that takes Rebuilder({name}, classes=[...])"
            )
        self.census.call(function, False, found)
