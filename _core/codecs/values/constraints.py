"""Codecs that hold another's values to constraints, and to other libraries' validation."""

from __future__ import annotations

import functools
import math
import operator
import types
from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, user_code
from shapeshift._core.call import definitions
from shapeshift._core.codecs import adapters, member_plans
from shapeshift._core.codecs.values.scalars import nearest_single
from shapeshift._core.errors import SerializationError
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding


def _in_decimal(number: Any) -> tuple[int, int]:
    """A finite number's digits, and the power of ten that scales them. A float stands for its shortest digits."""
    if isinstance(number, int):
        return int.__int__(number), 0
    coefficient, _, exponent = (
        (float.__repr__(number) if isinstance(number, float) else str(number)).upper().partition("E")
    )
    whole, _, fraction = coefficient.partition(".")
    return int(whole + fraction), int(exponent or 0) - len(fraction)


def _is_multiple(number: Any, unit: Any) -> bool:
    """Exact in decimal, so that 0.3 is a multiple of 0.1, and with no exponent expanded."""
    if type(number) is int and type(unit) is int:
        return number % unit == 0
    digits, power = _in_decimal(number)
    unit_digits, unit_power = _in_decimal(unit)
    if power >= unit_power:
        return bool(digits * pow(10, power - unit_power, unit_digits) % unit_digits == 0)
    if unit_power - power > digits.bit_length():
        return digits == 0
    return bool(digits % (unit_digits * 10 ** (unit_power - power)) == 0)


class Checks:
    """One `Constraint`, ready to apply."""

    def __init__(self, constraint: Any) -> None:
        self.gt, self.ge, self.lt, self.le = constraint.gt, constraint.ge, constraint.lt, constraint.le
        self.multiple_of, self.tz = constraint.multiple_of, constraint.tz
        self.has_lengths = constraint.min_length is not None or constraint.max_length is not None
        self.min_length = constraint.min_length or 0
        self.max_length = -1 if constraint.max_length is None else constraint.max_length
        self.pattern = constraint.compiled_pattern()
        self.search = None if self.pattern is None else self.pattern.search

    def fault(self, value: Any) -> Any:
        """What a value fails to be, or None."""
        try:
            return self._fault(value)
        except (TypeError, ValueError, ArithmeticError):
            return f"the constraint cannot be applied to this {type(value).__name__}"

    def _fault(self, value: Any) -> Any:
        # Each test is of what must hold, so that NaN fails it.
        if self.gt is not None and not value > self.gt:
            return f"the value must be greater than {self.gt}"
        if self.ge is not None and not value >= self.ge:
            return f"the value must be at least {self.ge}"
        if self.lt is not None and not value < self.lt:
            return f"the value must be less than {self.lt}"
        if self.le is not None and not value <= self.le:
            return f"the value must be at most {self.le}"
        if self.multiple_of is not None and not _is_multiple(value, self.multiple_of):
            return f"the value must be a multiple of {self.multiple_of}"
        if self.has_lengths:
            length = len(value)
            if length < self.min_length:
                return f"the length must be at least {self.min_length}"
            if 0 <= self.max_length < length:
                return f"the length must be at most {self.max_length}"
        if self.search is not None and self.search(value) is None:
            return f"the value must match the pattern {self.pattern.pattern}"
        if self.tz is not None and (value.utcoffset() is not None) != self.tz:
            return "the value must have an offset from UTC" if self.tz else "the value must have no offset from UTC"
        return None


class ConstrainedCodec(adapters.WrapperCodec):
    """Another codec's values, within one constraint. None is always allowed, if that codec allows it."""

    def __init__(self, inner: codec.Codec, checks: Checks, is_single: bool) -> None:
        super().__init__(inner)
        self.scalars = 0
        self.checks = checks
        self.is_single = is_single

    def read(self, decoder: decoding.Decoder) -> Any:
        value = decoder.read_plain(self.inner.kinds) if self.inner.kinds else self.inner.read(decoder)
        self._check(value)
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        # Written first, so that a value of the wrong type is refused as that.
        self.inner.write(encoder, value)
        return self._check(nearest_single(value) if self.is_single else value)

    def _check(self, value: Any) -> int:
        fault = None if value is None else self.checks.fault(value)
        if fault is not None:
            raise errors.SerializationError(fault, code="constraint")
        return 0


class ValidatedCodec(adapters.WrapperCodec):
    """Another codec's values, passed through a function on reading, and shown to one on writing."""

    def __init__(
        self, inner: codec.Codec, on_read: Callable[[Any], Any] | None, on_write: Callable[[Any], Any] | None
    ) -> None:
        super().__init__(inner)
        self.scalars = 0
        self.on_read = on_read
        self.on_write = on_write
        self.parts = self.parts if on_read is None else None

    def read(self, decoder: decoding.Decoder) -> Any:
        value = self.inner.read(decoder)
        return value if self.on_read is None else self.on_read(value)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        self.inner.write(encoder, value)
        if self.on_write is not None:
            self.on_write(value)
        return 0


class StrictCodec(adapters.WrapperCodec):
    """Another codec's values, with no lenient spelling."""

    def read(self, decoder: decoding.Decoder) -> Any:
        strict = decoder.strict
        decoder.strict = True
        try:
            return self.inner.read(decoder)
        finally:
            decoder.strict = strict


class DerivedCodec(adapters.WrapperCodec):
    """A member that is written, and passed over on reading."""

    def read(self, decoder: decoding.Decoder) -> Any:
        definitions.skip_unwanted(decoder)
        return member_plans.ABSENT


def check_predicate(predicate: Callable[[Any], object], value: Any) -> Any:
    name = getattr(predicate, "__qualname__", type(predicate).__name__)
    if value is not None and not user_code.call(predicate, f"the predicate {name}", value):
        raise SerializationError(f"the value fails the predicate {name}", code="constraint")
    return value


def check_zone(zone: Any, value: Any) -> Any:
    """None asks for a naive value, and an ellipsis for any aware one."""
    offset = value.utcoffset() if hasattr(value, "utcoffset") else None
    fits = offset is None if zone is None else offset is not None and (zone is ... or offset == zone.utcoffset(None))
    if value is not None and not fits:
        wanted = "no time zone" if zone is None else "a time zone" if zone is ... else f"the time zone {zone}"
        raise SerializationError(f"the value must have {wanted}", code="constraint")
    return value


def check_finite(value: Any) -> Any:
    finite = value.is_finite() if hasattr(value, "is_finite") else not isinstance(value, float) or math.isfinite(value)
    if not finite:
        raise SerializationError("the value must be finite", code="constraint")
    return value


def check_no_attributes(value: Any) -> None:
    if names := getattr(value, "__dict__", None):
        raise attributes_lost(type(value), list(names))


def attributes_lost(cls: type, names: list[Any]) -> SerializationError:
    return SerializationError(
        f"this {cls.__name__} has attributes beside its contents, which would be lost: {', '.join(map(str, names))}; "
        "keep them in an object that holds it"
    )


def _is_same_function(one: Any, other: Any) -> bool:
    """A default factory makes its lambda anew for each instance."""
    if isinstance(one, functools.partial) and isinstance(other, functools.partial):
        return _is_same_function(one.func, other.func) and (one.args, one.keywords) == (other.args, other.keywords)
    if isinstance(one, types.FunctionType) and isinstance(other, types.FunctionType):
        parts = operator.attrgetter("__defaults__", "__kwdefaults__", "__closure__", "__module__")
        code = operator.attrgetter("co_code", "co_consts", "co_names")
        return one is other or (code(one.__code__), parts(one)) == (code(other.__code__), parts(other))
    return bool(one == other)


def check_factory(expected: Any, found: Any) -> None:
    if not _is_same_function(found, expected):
        raise SerializationError(
            f"this defaultdict would read back with the factory {getattr(expected, '__name__', expected)}; give its "
            "member a default with the same factory, declare the value type that its factory makes, or declare a dict"
        )
