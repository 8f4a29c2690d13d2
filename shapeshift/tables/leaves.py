"""The columns of the types that have no parts."""

from __future__ import annotations

import datetime as dt
import enum
import functools
from decimal import Decimal
from typing import Annotated, Any, Literal, get_origin
from uuid import UUID

from shapeshift._core.columns import builders, cells
from shapeshift.tables.arrow import pa
from shapeshift.tables.parts import Part

_MOST_DIGITS, _USUAL_SCALE = 38, 9
_CLASSES = (bool, int, float, str, bytes, bytearray, Decimal, UUID, dt.datetime, dt.date, dt.time, dt.timedelta)
BY_PRIMITIVE = {"boolean": bool, "integer": int, "float": float, "decimal": Decimal, "string": str, "binary": bytes}
_CHOICES = {str: pa.string(), int: pa.int64(), bool: pa.bool_(), float: pa.float64()}


def bare(annotation: Any) -> Any:
    """An annotation without its marks."""
    return annotation.__origin__ if get_origin(annotation) is Annotated else annotation


def class_of(contract: Any) -> type | None:
    """The built-in class that a contract's values are instances of, if that has a column."""
    cls = bare(contract.type)
    if not isinstance(cls, type) or issubclass(cls, enum.Enum) or cls.__module__.startswith("numpy"):
        return None
    return next((base for base in _CLASSES if issubclass(cls, base)), None)


def _wants_offset(contract: Any) -> Any:
    marked = (constraint.tz for constraint in contract.constraints if constraint.tz is not None)
    return next(marked, contract.traits.get("tz"))


def _digits(contract: Any) -> tuple[int, int]:
    """A Decimal's precision and scale."""
    scale, most = contract.traits.get("decimal_places"), contract.traits.get("max_digits")
    if scale is not None and most is not None:
        return max(most, scale, 1), scale
    lower, upper = [], []
    for constraint in contract.constraints:
        if constraint.multiple_of is not None:
            exponent: Any = Decimal(str(constraint.multiple_of)).as_tuple().exponent
            scale = max(-exponent, 0)
        lower += _whole_digits(constraint.gt, True) + _whole_digits(constraint.ge, False)
        upper += _whole_digits(constraint.lt, True) + _whole_digits(constraint.le, False)
    whole = max(min(lower), min(upper)) if lower and upper else 0
    if scale is None:
        scale = _USUAL_SCALE if most is None or 2 * most > _MOST_DIGITS else max(most, _USUAL_SCALE)
        scale = max(min(scale, _MOST_DIGITS - whole), 0)
    return max(_MOST_DIGITS, whole + scale), scale


def _whole_digits(bound: Any, is_strict: bool) -> list[int]:
    number = None if bound is None else Decimal(str(bound)).copy_abs()
    if number is None or not number.is_finite():
        return []
    is_power = number.as_tuple().digits[0] == 1 and not any(number.as_tuple().digits[1:])
    return [max(number.adjusted() + 1 - (is_strict and is_power), 0)]


def _counted(arrow_type: Any, prepare: Any, label: str = "") -> Part:
    is_signed = not pa.types.is_unsigned_integer(arrow_type)
    return Part(arrow_type, builders.IntegerColumn(arrow_type.byte_width, is_signed, label or str(arrow_type)), prepare)


def scalar(cls: type, contract: Any, gauge: builders.Gauge) -> Part | None:
    """For one of the built-in classes. None if no column that others can read would hold its values."""
    name = getattr(contract, "format", None) or ""
    if cls is bool:
        return Part(pa.bool_(), builders.BoolColumn(1))
    if cls is int:
        return _counted(pa.type_for_alias(name) if name.startswith(("int", "uint")) else pa.int64(), None)
    if cls is float:
        arrow_type = pa.float32() if name == "float32" else pa.float64()
        return Part(arrow_type, builders.FloatColumn(arrow_type.byte_width))
    if cls in (str, bytes, bytearray):
        return Part(pa.string() if cls is str else pa.binary(), builders.TextColumn(gauge, cls is not str))
    if cls is UUID:
        # polars takes arrow.uuid for plain bytes, and pandas refuses it within a list.
        return Part(pa.string(), builders.TextColumn(gauge, False), cells.of_uuid, is_direct=False)
    if cls is Decimal:
        precision, scale = _digits(contract)
        prepare = functools.partial(cells.of_decimal, precision, scale)
        fits = precision <= _MOST_DIGITS
        return Part(pa.decimal128(precision, scale), builders.FixedColumn(16), prepare, _shortest) if fits else None
    if cls is dt.datetime and _wants_offset(contract) is False:
        return _counted(pa.timestamp("us"), cells.of_local_time)
    if cls is dt.datetime:
        return _counted(pa.timestamp("us", "UTC"), cells.of_instant)
    if cls is dt.time and _wants_offset(contract):
        return Part(pa.string(), builders.TextColumn(gauge, False), dt.time.isoformat, is_direct=False)
    if cls is dt.time:
        return _counted(pa.time64("us"), cells.of_clock)
    return _counted(pa.date32(), cells.of_day) if cls is dt.date else _counted(pa.duration("us"), cells.of_duration)


def _shortest(number: Any) -> Any:
    """A column's scale says nothing of one value, and its zeros could break a limit on digits."""
    if type(number) is not Decimal or "." not in (digits := f"{number:f}"):
        return number
    return Decimal(digits.rstrip("0").removesuffix("."))


def choices(values: list[Any], prepare: Any) -> Part | None:
    """A dictionary of what is written for an enum or a Literal, if that is of one kind."""
    present = [value for value in dict.fromkeys((type(value), value) for value in values) if value[1] is not None]
    kinds = {kind for kind, _ in present}
    if not kinds:
        return Part(pa.null(), builders.Column(), prepare)
    if len(kinds) > 1 or any(kind is int and not -(2**63) <= value < 2**63 for kind, value in present):
        return None
    column = builders.ChoiceColumn([value for _, value in present])
    return Part(pa.dictionary(pa.int32(), _CHOICES[kinds.pop()]), column, prepare)


def choice_of(contract: Any, by_name: bool) -> Any:
    """What gives the written form of an enum's or a Literal's value, or None if the contract is a converter's."""
    cls = bare(contract.type)
    if get_origin(cls) is Literal or (isinstance(cls, enum.EnumType) and contract.names):
        return functools.partial(cells.of_choice, by_name, cls if contract.names else None)
    return None
