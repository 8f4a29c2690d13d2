# cython: binding=True
# cython: always_allow_keywords=False
"""Dates, times and durations as ISO 8601 text, and UUIDs."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Any

from shapeshift._core import errors, tokens, user_code
from shapeshift._core.primitives import dates
from shapeshift._core.wire import zones
from shapeshift._core.wire.decoder import Decoder

_DATE = r"([0-9]{4})-([0-9]{2})-([0-9]{2})"
_TIME = (
    r"([0-9]{2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)?"
    r"([Zz]|([+-])([0-9]{2})(?::?([0-5][0-9])(?::([0-5][0-9])(?:\.([0-9]{1,6}))?)?)?)?"
)
_DATES, _TIMES, _DATETIMES = re.compile(_DATE), re.compile(_TIME), re.compile(f"{_DATE}[Tt ]{_TIME}")
_COUNT = "([+-]?[0-9]{1,20})"
# Java gives each count a sign, and XML Schema libraries write years and months of zero.
_DURATIONS = re.compile(
    f"([+-]?)P(?=.)((?:0+Y)?(?:0+M)?)(?:{_COUNT}W)?(?:{_COUNT}D)?"
    f"(?:T(?=.)(?:{_COUNT}H)?(?:{_COUNT}M)?(?:{_COUNT}(?:[.,]([0-9]+))?S)?)?"
)
# A TimeSpan, as .NET's JSON libraries write it.
_TIME_SPANS = re.compile(r"(-?)(?:([0-9]{1,9})\.)?([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9])(?:\.([0-9]+))?")
_UUIDS = re.compile(r"[0-9a-fA-F]{8}(-?)[0-9a-fA-F]{4}\1[0-9a-fA-F]{4}\1[0-9a-fA-F]{4}\1[0-9a-fA-F]{12}")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_SHORTEST, _LONGEST = timedelta.min // _MICROSECOND, timedelta.max // _MICROSECOND


def _invalid(expected: str, why: str = "") -> errors.SerializationError:
    return errors.SerializationError(f"expected {expected}, found a string that is not one{f': {why}' if why else ''}")


def _microseconds(fraction: str | None) -> int:
    return int(fraction[:6].ljust(6, "0")) if fraction else 0


def _is_cut(fraction: str | None) -> bool:
    return bool(fraction and fraction[6:].strip("0"))


def _date(fields: tuple[Any, ...], expected: str) -> date:
    year, month, day = map(int, fields)
    try:
        return date(year, month, day)
    except ValueError:
        pass
    # Raised out here, so that it does not hold the library's own error, which repeats the numbers.
    raise _invalid(expected, f"its {'year' if not year else 'day' if 1 <= month <= 12 else 'month'} is out of range")


def _time(fields: tuple[Any, ...], expected: str) -> time:
    fraction, zone, sign, hours, minutes, seconds, zone_fraction = fields[3:]
    hour, minute, second = int(fields[0]), int(fields[1]), int(fields[2] or 0)
    if hour > 23 or minute > 59 or second > 59:
        raise _invalid(
            expected, f"its {'hour' if hour > 23 else 'minute' if minute > 59 else 'second'} is out of range"
        )
    offset = timedelta(0, int(hours or 0) * 3600 + int(minutes or 0) * 60 + int(seconds or 0))
    offset += _microseconds(zone_fraction) * _MICROSECOND
    if offset.days:
        raise _invalid(expected, "an offset must be less than 24 hours")
    tzinfo = timezone(-offset if sign == "-" else offset) if zone else None
    return time(hour, minute, second, _microseconds(fraction), tzinfo)


def parse_datetime(text: str) -> Any:
    """A date and a time of day, with or without an offset and a zone. Digits after the microseconds are dropped."""
    if (quick := dates.try_parse(tokens.Form.DATETIME, text)) is not None:
        return quick
    if text.endswith("]"):
        plain, bracket, suffix = text.partition("[")
        if bracket:
            return zones.place(parse_datetime(plain), plain.endswith(("Z", "z", "-00:00")), bracket + suffix)
    match = _DATETIMES.fullmatch(text)
    if not match:
        raise _invalid("datetime such as 2024-03-01T09:00:00Z")
    return datetime.combine(_date(match.groups()[:3], "datetime"), _time(match.groups()[3:], "datetime"))


def parse_date(text: str) -> Any:
    """A calendar date."""
    match = _DATES.fullmatch(text)
    if not match:
        raise _invalid("date such as 2024-03-01")
    return _date(match.groups(), "date")


def parse_time(text: str, decoder: Decoder) -> time:
    """A time of day, with or without an offset. Dropping digits after the microseconds is lenient."""
    match = _TIMES.fullmatch(text)
    if not match or (_is_cut(match[4]) and not decoder.allows_lenient()):
        raise _invalid("time such as 09:00:00")
    return _time(match.groups(), "time")


def parse_timedelta(text: str, decoder: Decoder) -> timedelta:
    """A duration in weeks and smaller units. Months and years have no fixed length, so they can only be zero."""
    counts: list[Any]
    if match := _DURATIONS.fullmatch(text):
        sign, zeros, *counts, fraction = match.groups()
        is_lenient = zeros or text.rfind("-") > 0 or text.rfind("+") > 0 or _is_cut(fraction)
    elif match := _TIME_SPANS.fullmatch(text):
        sign, *counts, fraction = match.groups()
        counts.insert(0, None)
        is_lenient = True
    if not match or (is_lenient and not decoder.allows_lenient()):
        raise _invalid("timedelta such as P1DT2H30M")
    weeks, days, hours, minutes, seconds = [int(count) if count else 0 for count in counts]
    total = ((((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60 + seconds) * 10**6
    if fraction:
        # The sign comes from the text, since the seconds of PT-0.5S are zero.
        total += -_microseconds(fraction) if counts[-1][0] == "-" else _microseconds(fraction)
    if sign == "-":
        total = -total
    if not _SHORTEST <= total <= _LONGEST:
        raise _invalid("timedelta", "it is too long")
    return total * _MICROSECOND


def parse_uuid(text: str) -> Any:
    """The integer of 32 hexadecimal digits, with all four hyphens or none."""
    if not _UUIDS.fullmatch(text):
        raise _invalid("UUID")
    return int(text.replace("-", ""), 16)


def _offset(value: datetime | time) -> timedelta | None:
    offset: timedelta | None = user_code.call(value.utcoffset, "the time zone")
    if offset is None and value.tzinfo is not None:
        raise errors.SerializationError(f"the time zone of this {type(value).__name__} gives it no offset")
    return offset


def format_datetime(value: datetime | time) -> Any:
    """As `isoformat` spells it, with Z for an offset of zero."""
    if (quick := dates.try_format(tokens.Form.DATETIME, value)) is not None:
        return quick
    offset = _offset(value)
    return value.isoformat().removesuffix("+00:00") + "Z" if offset == timedelta(0) else value.isoformat()


def format_date(value: date) -> Any:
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


def format_uuid(number: int) -> Any:
    """The usual form of a UUID's integer, with hyphens."""
    digits = f"{number:032x}"
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


def datetime_at(microseconds: int) -> Any:
    """The datetime in UTC this long after 1970 began, or None if it is outside the years 1 to 9999."""
    if (quick := dates.try_datetime_at(microseconds, 1)) is not None:
        return quick
    try:
        return _EPOCH + microseconds * _MICROSECOND
    except OverflowError:
        return None


def utc_microseconds(value: datetime) -> Any:
    """The inverse, or None unless the datetime's offset is zero."""
    if (quick := dates.try_utc_microseconds(value)) is not None:
        return None if quick is False else quick
    return (value - _EPOCH) // _MICROSECOND if _offset(value) == timedelta(0) else None


def timedelta_of(microseconds: int) -> Any:
    """A duration, which must be within the range of timedelta."""
    return quick if (quick := dates.try_timedelta_of(microseconds)) is not None else microseconds * _MICROSECOND


def microseconds_of(value: timedelta) -> Any:
    """The inverse."""
    return quick if (quick := dates.try_microseconds_of(value)) is not None else value // _MICROSECOND


def parse(form: int, text: str, decoder: Decoder) -> Any:
    """The value that a text spells in one `Form`. A UUID is its integer."""
    if (quick := dates.try_parse(form, text)) is not None:
        return quick
    # Only a `Zoned` datetime is written so. In a union, such text may well be a str's.
    if form == tokens.Form.DATETIME and text.endswith("]") and not decoder.allows_lenient():
        raise _invalid("datetime such as 2024-03-01T09:00:00Z")
    if form == tokens.Form.TIME or form == tokens.Form.DURATION:
        return (parse_time if form == tokens.Form.TIME else parse_timedelta)(text, decoder)
    return (parse_uuid if form == tokens.Form.UUID else parse_date if form == tokens.Form.DATE else parse_datetime)(
        text
    )


def spell(form: int, value: Any) -> Any:
    """The inverse."""
    if form == tokens.Form.UUID or form == tokens.Form.DURATION:
        return format_uuid(value) if form == tokens.Form.UUID else format_timedelta(value)
    return format_date(value) if form == tokens.Form.DATE else format_datetime(value)
