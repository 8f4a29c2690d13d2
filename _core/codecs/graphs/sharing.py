"""Whether an object that is in two slots fits the declared type of each."""

from __future__ import annotations

import enum
from collections.abc import Callable, Collection, Sequence
from typing import Any, Protocol

from shapeshift._core import messages
from shapeshift._core.codecs.values.constraints import Checks
from shapeshift._core.errors import SerializationError


class DeclaredTypes(Protocol):
    """What is asked about types, apart from any value. A `shape` is a declared type."""

    def has_identity(self, cache: dict[type, bool], cls: type) -> bool: ...
    def fit_of(self, shape: Any) -> Fit: ...
    def is_kind_of(self, cls: type, declared: type) -> bool: ...
    def has_any(self, shape: Any) -> bool: ...
    def covers(self, shape: Any, first: Any) -> bool: ...


class Fit:
    """What one declared type takes. With nothing set, that is any value."""

    def __init__(self, shape: Any, checks: Sequence[Checks]) -> None:
        self.shape = shape
        self.checks = checks
        self.is_untyped = False
        self.cases: Sequence[Any] | None = None
        self.literals: Sequence[Any] | None = None
        self.cls: type | None = None
        self.is_scalar = False
        # A further test of the whole value, such as of an array's dtype.
        self.test: Callable[[Any], object] | None = None
        # The shapes of its parts: of each element or key, of each value, of each place, or of each member.
        self.element: Any = None
        self.entry: Any = None
        self.places: Sequence[Any] | None = None
        self.members: dict[str, Any] | None = None
        self.required_keys: Collection[str] | None = None

    def parts(self, value: Any) -> list[tuple[Any, Any]] | None:
        """Each part of a value with its shape, or None if the value has the wrong ones."""
        if self.places is not None:
            return list(zip(value, self.places, strict=True)) if len(value) == len(self.places) else None
        if self.members is None:
            elements = [] if self.element is None else [(item, self.element) for item in value]
            return elements if self.entry is None else elements + [(item, self.entry) for item in value.values()]
        if self.required_keys is None:
            return [(getattr(value, name), shape) for name, shape in self.members.items() if hasattr(value, name)]
        present = [(value[name], shape) for name, shape in self.members.items() if name in value]
        return present if self.required_keys <= value.keys() else None


class Sharing:
    """`checked` holds the objects that have been found to fit, by `id()` and shape."""

    def __init__(self, types: DeclaredTypes, keeps_subclasses: bool) -> None:
        self.types, self.keeps_subclasses = types, keeps_subclasses

    def check(
        self, value: object, shape: Any, checked: dict[Any, Any], is_whole: bool, how: str = "a reference to "
    ) -> None:
        """Raises unless an object that was read for another slot fits this one too."""
        if (id(value), shape) not in checked and not self._fits(value, shape, checked, is_whole):
            raise SerializationError(f"expected {shape.label}, found {how}{_describe(value)}", code="type")

    def check_shared(
        self, value: object, first: Any, shape: Any, checked: dict[Any, Any], converted: bool, keeps_types: bool
    ) -> None:
        """Raises unless an object that was written for another slot will fit this one once it is read."""
        if self.types.fit_of(shape).is_untyped:
            return
        if not self._fits(value, shape, checked, True):
            raise SerializationError(f"expected {shape.label}, found {_describe(value)}", code="type")
        if converted and self.types.has_any(first) and not keeps_types and not self.types.has_any(shape):
            raise SerializationError(
                f"this {type(value).__name__} was first written under Any, where it reads back as plain data; "
                "declare that slot, or register the classes in it with types="
            )
        if keeps_types and self.types.has_any(first):
            return
        if converted and not self.types.covers(self._case_of(value, shape), self._case_of(value, first)):
            raise SerializationError(
                f"this {type(value).__name__} was first written as {first.label}, which converts it or something in "
                f"it, so it would not read back as {shape.label}; declare both alike"
            )

    def _case_of(self, value: object, shape: Any) -> Any:
        """What a value is written as, behind any aliases and unions."""
        fit = self.types.fit_of(shape)
        for case in fit.cases or ():
            if self._fits(value, case, {}, False):
                return self._case_of(value, case)
        return fit.shape

    def _fits(self, value: Any, shape: Any, checked: dict[Any, Any], deep: bool) -> bool:
        fit = self.types.fit_of(shape)
        if deep and value is not None and any(checks.fault(value) for checks in fit.checks):
            return False
        if fit.cases is not None:
            return any(self._fits(value, case, checked, deep) for case in fit.cases)
        if fit.literals is not None:
            return any(type(value) is type(choice) and value == choice for choice in fit.literals)
        if fit.cls is None:
            return True
        if fit.is_scalar:
            is_one = isinstance(value, (int, float) if fit.cls is float else fit.cls)
            is_one = is_one and (fit.cls is bool or self.keeps_subclasses or not isinstance(value, (bool, enum.Enum)))
            return is_one and (fit.test is None or bool(fit.test(value)))
        if not self.types.is_kind_of(type(value), fit.cls):
            return False
        if not deep or (id(value), fit.shape) in checked:
            return True
        parts = fit.parts(value) if fit.test is None or fit.test(value) else None
        if not parts:
            return parts is not None
        # Assumed to fit while its parts are looked at, which ends cycles. The value keeps its id from reuse.
        checked[id(value), fit.shape] = value
        if all(self._fits(part, declared, checked, True) for part, declared in parts):
            return True
        del checked[id(value), fit.shape]
        return False


def _describe(value: object) -> str:
    described = messages.describe_value(value)
    return f"a {described} with other contents" if type(value) in (list, dict, set) else described
