"""Dates, times and durations as ISO 8601 text, and UUIDs. moments.pyx has quick paths for the common forms."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time, timedelta, timezone

from shapeshift._core import errors, plans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DATE = r"([0-9]{4})-([0-9]{2})-([0-9]{2})"
_TIME = (
    r"([0-9]{2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)?"
    r"([Zz]|([+-])([0-9]{2})(?::?([0-5][0-9])(?::([0-5][0-9])(?:\.([0-9]{1,6}))?)?)?)?"
)
_DATES, _TIMES, _DATETIMES = re.compile(_DATE), re.compile(_TIME), re.compile(f"{_DATE}[Tt ]{_TIME}")
_COUNT = "([0-9]{1,20})"
_DURATIONS = re.compile(
    f"([+-]?)P(?=.)(?:{_COUNT}W)?(?:{_COUNT}D)?(?:T(?=.)(?:{_COUNT}H)?(?:{_COUNT}M)?(?:{_COUNT}(?:[.,]([0-9]+))?S)?)?"
)
_UUIDS = re.compile(r"[0-9a-fA-F]{8}(-?)[0-9a-fA-F]{4}\1[0-9a-fA-F]{4}\1[0-9a-fA-F]{4}\1[0-9a-fA-F]{12}")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def _invalid(expected: str, text: str, why: object = "") -> errors.SerializationError:
    return errors.SerializationError(f"expected {expected}, found a string that is not one{f': {why}' if why else ''}")


def _microseconds(fraction: str | None, exactly: bool) -> int:
    if fraction and exactly and fraction[6:].strip("0"):
        raise ValueError("it is finer than a microsecond")
    return int(fraction[:6].ljust(6, "0")) if fraction else 0


def _time(fields: tuple[Any, ...], exactly: bool) -> time:
    hour, minute, second, fraction, zone, sign, hours, minutes, seconds, zone_fraction = fields
    offset = timedelta(0, int(hours or 0) * 3600 + int(minutes or 0) * 60 + int(seconds or 0))
    offset += _microseconds(zone_fraction, True) * _MICROSECOND
    if offset.days:
        raise ValueError("an offset must be less than 24 hours")
    tzinfo = timezone(-offset if sign == "-" else offset) if zone else None
    return time(int(hour), int(minute), int(second or 0), _microseconds(fraction, exactly), tzinfo)


def parse_datetime(text: str) -> datetime:
    """A date and a time of day, with or without an offset. Digits after the microseconds are dropped."""
    match = _DATETIMES.fullmatch(text)
    try:
        if match:
            return datetime.combine(date(*map(int, match.groups()[:3])), _time(match.groups()[3:], False))
    except ValueError as error:
        raise _invalid("datetime", text, error) from None
    raise _invalid("datetime such as 2024-03-01T09:00:00Z", text)


def parse_date(text: str) -> date:
    """A calendar date."""
    match = _DATES.fullmatch(text)
    try:
        if match:
            return date(*map(int, match.groups()))
    except ValueError as error:
        raise _invalid("date", text, error) from None
    raise _invalid("date such as 2024-03-01", text)


def parse_time(text: str) -> time:
    """A time of day, with or without an offset."""
    match = _TIMES.fullmatch(text)
    try:
        if match:
            return _time(match.groups(), True)
    except ValueError as error:
        raise _invalid("time", text, error) from None
    raise _invalid("time such as 09:00:00", text)


def parse_timedelta(text: str) -> timedelta:
    """A duration in weeks and smaller units. Months and years have no fixed length."""
    match = _DURATIONS.fullmatch(text)
    try:
        if match:
            weeks, days, hours, minutes, seconds = (int(count or 0) for count in match.groups()[1:6])
            seconds += (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60
            total = seconds * 10**6 + _microseconds(match[7], True)
            return (-total if match[1] == "-" else total) * _MICROSECOND
    except (ValueError, OverflowError) as error:
        raise _invalid("timedelta", text, error if isinstance(error, ValueError) else "it is too long") from None
    raise _invalid("timedelta such as P1DT2H30M", text)


def parse_uuid(text: str) -> int:
    """The integer of 32 hexadecimal digits, with all four hyphens or none."""
    if not _UUIDS.fullmatch(text):
        raise _invalid("UUID", text)
    return int(text.replace("-", ""), 16)


def _offset(value: datetime | time) -> timedelta | None:
    offset: timedelta | None = plans.call(value.utcoffset, "the time zone")
    if offset is None and value.tzinfo is not None:
        raise errors.SerializationError(f"the time zone of this {type(value).__name__} gives it no offset")
    return offset


def format_datetime(value: datetime | time) -> str:
    """As `isoformat` spells it, with Z for an offset of zero."""
    offset = _offset(value)
    return value.isoformat().removesuffix("+00:00") + "Z" if offset == timedelta(0) else value.isoformat()


def format_date(value: date) -> str:
    """YYYY-MM-DD."""
    return value.isoformat()


def format_timedelta(value: timedelta) -> str:
    """Days and smaller units, with a sign in front if it is negative."""
    seconds, microseconds = divmod(abs(value // _MICROSECOND), 10**6)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    clock = (f"{hours}H" if hours else "") + (f"{minutes}M" if minutes else "")
    if seconds or microseconds or not value:
        clock += f"{seconds}.{microseconds:06}".rstrip("0").removesuffix(".") + "S"
    return ("-P" if value.days < 0 else "P") + (f"{days}D" if days else "") + (f"T{clock}" if clock else "")


def format_uuid(number: int) -> str:
    """The usual form of a UUID's integer, with hyphens."""
    digits = f"{number:032x}"
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


def datetime_at(microseconds: int) -> datetime | None:
    """The datetime in UTC this long after 1970 began, or None if it is outside the years 1 to 9999."""
    try:
        return _EPOCH + microseconds * _MICROSECOND
    except OverflowError:
        return None


def utc_microseconds(value: datetime) -> int | None:
    """The inverse, or None unless the datetime's offset is zero."""
    return (value - _EPOCH) // _MICROSECOND if _offset(value) == timedelta(0) else None
