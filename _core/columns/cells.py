"""What a column holds for a value that is no number and no string, and the inverse for counts of time."""

from __future__ import annotations

import enum
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from shapeshift._core import errors, messages, tokens
from shapeshift._core.primitives import dates

_MICROSECOND = timedelta(microseconds=1)
_LOCAL_EPOCH, _EPOCH = datetime(1970, 1, 1), datetime(1970, 1, 1, tzinfo=UTC)


def _checked(value: Any, cls: Any) -> Any:
    if not isinstance(value, cls):
        raise messages.wrong_type(cls.__name__, value)
    return value


def of_instant(value: Any) -> Any:
    """Microseconds since 1970."""
    count = dates.try_utc_microseconds(value)
    if type(count) is int:
        return count
    if _checked(value, datetime).utcoffset() is None:
        raise errors.SerializationError(
            "this datetime has no offset, and its column is in UTC; for naive ones declare "
            "Annotated[datetime, Constraint(tz=False)]",
            code="constraint",
        )
    count = (value - _EPOCH) // _MICROSECOND
    if value.year == 1 or value.year == 9999:
        instant_at(count)
    return count


def of_local_time(value: Any) -> Any:
    """The same, on a clock in no zone."""
    if _checked(value, datetime).utcoffset() is not None:
        raise errors.SerializationError("the value must have no offset from UTC", code="constraint")
    return (value.replace(tzinfo=None) - _LOCAL_EPOCH) // _MICROSECOND


def of_day(value: Any) -> Any:
    """Days since 1970."""
    return _checked(value, date).toordinal() - _EPOCH.toordinal()


def of_clock(value: Any) -> Any:
    """Microseconds since midnight."""
    if _checked(value, time).tzinfo is not None:
        raise errors.SerializationError(
            "this time has an offset, and its column has none; declare Annotated[time, Constraint(tz=True)] for text",
            code="constraint",
        )
    return ((value.hour * 60 + value.minute) * 60 + value.second) * 1000000 + value.microsecond


def of_duration(value: Any) -> Any:
    """Microseconds."""
    return _checked(value, timedelta) // _MICROSECOND


def of_uuid(value: Any) -> Any:
    """Its text."""
    return dates.try_format(tokens.Form.UUID, _checked(value, UUID).int) or UUID.__str__(value)


def of_decimal(precision: Any, scale: Any, value: Any) -> Any:
    """The bytes of its digits, with `scale` of them after the point."""
    number: Any = Decimal(value) if type(value) is int else _checked(value, Decimal)
    # The exponent is looked at first, since a short one can stand for a huge number.
    if number.is_finite() and (not number or -scale <= number.adjusted() < precision - scale):
        numerator, denominator = number.as_integer_ratio() if number else (0, 1)
        digits, rest = divmod(numerator * 10**scale, denominator)
        if not rest:
            return digits.to_bytes(16, sys.byteorder, signed=True)
    raise errors.SerializationError(
        f"the value does not fit a column of {precision - scale} digits before the point and {scale} after it; "
        'declare others, as with Constraint(multiple_of=Decimal("1e-18")) or Constraint(gt=-10**35, lt=10**35)',
        code="constraint",
    )


def of_choice(by_name: Any, cls: Any, value: Any) -> Any:
    """What is written for a value of a Literal, or of the enum `cls`."""
    member = value if cls is None or isinstance(value, enum.Enum) else cls(value)
    return member if not isinstance(member, enum.Enum) else member._name_ if by_name else member._value_


def of_set(value: Any) -> Any:
    """Its elements in an order that is the same in every run, if they have one."""
    try:
        return sorted(value)
    except (TypeError, ArithmeticError):
        return value


def _after(epoch: Any, step: Any, count: Any) -> Any:
    try:
        return epoch + step * count
    except OverflowError:
        raise errors.SerializationError("the value is outside the years 1 to 9999") from None


def instant_at(count: Any) -> Any:
    """The inverse of `of_instant`."""
    return dates.try_datetime_at(count, 1) or _after(_EPOCH, _MICROSECOND, count)


def local_time_at(count: Any) -> Any:
    """The inverse of `of_local_time`."""
    return _after(_LOCAL_EPOCH, _MICROSECOND, count)


def day_at(count: Any) -> Any:
    """The inverse of `of_day`."""
    return _after(_EPOCH.date(), timedelta(1), count)
