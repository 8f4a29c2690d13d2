"""Named time zones, in the brackets that RFC 9557 puts after a datetime."""

from __future__ import annotations

import functools
import re
from datetime import UTC, datetime, tzinfo
from typing import Any

from shapeshift._core import errors

_PART = r"[A-Za-z_][A-Za-z0-9._+-]{0,63}"
_NAME = re.compile(f"{_PART}(?:/{_PART}){{0,4}}").fullmatch
_SUFFIX = re.compile(r"(?:\[!?([^\]=]++)\])?((?:\[!?[a-z_][a-z0-9_-]*+=[A-Za-z0-9-]++\])*)").fullmatch
_OFFSET = re.compile(r"[+-](?:[01][0-9]|2[0-3]):[0-5][0-9]").fullmatch
_LONGEST_SUFFIX = 2000
_USUAL_FORM = "a zone follows an offset, as in 2024-03-01T09:00:00-05:00[America/New_York]"
_ISO_CALENDARS = ("u-ca=iso8601", "u-ca=gregory")


@functools.lru_cache(1024)
def _zone(name: str) -> tzinfo | None:
    if _OFFSET(name):
        return datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo
    if not _NAME(name):
        return None
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError, ImportError, TypeError):
        return None


def name_of(moment: datetime) -> str | None:
    """The name of a datetime's zone, if that name gives it the same offset. pytz calls it `zone`."""
    name = getattr(moment.tzinfo, "key", None) or getattr(moment.tzinfo, "zone", None)
    zone = _zone(name) if type(name) is str else None
    return name if zone is moment.tzinfo or (zone is not None and _at_same_time(moment, zone)) else None


def in_utc_if_odd(moment: datetime) -> datetime | None:
    """RFC 9557 has no offset with seconds, as old local times have. Those are given in UTC, if that leads back."""
    offset: Any = moment.utcoffset()
    if not offset.seconds % 60:
        return None
    try:
        instant = moment.astimezone(UTC)
        back = instant.astimezone(moment.tzinfo)
    except OverflowError:
        return None
    return instant if back.replace(tzinfo=None) == moment.replace(tzinfo=None) else None


def _at_same_time(moment: datetime, zone: tzinfo) -> datetime | None:
    """The same time on the clock and the same instant. Only `fold` can tell the two of a repeated hour apart."""
    for fold in (0, 1):
        placed = moment.replace(tzinfo=zone, fold=fold)
        if placed.utcoffset() == moment.utcoffset():
            return placed
    return None


@functools.lru_cache(256)
def zone_in(suffix: str) -> tzinfo | None:
    """The zone that the brackets after a datetime name, if any."""
    parts = _SUFFIX(suffix)
    if parts is None:
        raise _invalid(_USUAL_FORM)
    for tag in parts[2][1:-1].split("]["):
        if tag.startswith("!") and tag[1:] not in _ISO_CALENDARS:
            raise _invalid("it has a critical tag that is not understood")
        if tag.startswith("_"):
            raise _invalid("it has an experimental tag")
    zone = None if parts[1] is None else _zone(parts[1])
    if zone is None and parts[1] is not None:
        raise _invalid("its zone is not in this machine's time zone database")
    return zone


def place(moment: datetime, is_only_instant: bool, suffix: str) -> Any:
    """A datetime in the zone that follows it. With Z for its offset it is only an instant, which fits any zone."""
    if moment.tzinfo is None or len(suffix) > _LONGEST_SUFFIX:
        raise _invalid(_USUAL_FORM)
    zone = zone_in(suffix)
    if zone is None:
        return moment
    try:
        placed = moment.astimezone(zone)
        if is_only_instant or placed.utcoffset() == moment.utcoffset():
            return placed
    except OverflowError:
        if is_only_instant:
            raise _invalid("its year is out of range in its zone") from None
    # Arithmetic can give a time that the clocks skip, and that must read back too.
    skipped = _at_same_time(moment, zone)
    if skipped is None:
        raise _invalid("its zone has another offset at that time")
    return skipped


def _invalid(why: str) -> errors.SerializationError:
    return errors.SerializationError(f"expected datetime, found a string that is not one: {why}")


def key_of(zone: Any) -> str:
    """The name of a `ZoneInfo`, which must lead back to it."""
    if type(zone.key) is not str or _zone(zone.key) is None:
        raise errors.SerializationError("this ZoneInfo has no key in the time zone database")
    return zone.key


def from_key(cls: type, key: str) -> Any:
    """The inverse."""
    zone = _zone(key)
    if not isinstance(zone, cls):
        raise ValueError("no such zone")
    return zone


def fixed_zone(cls: type, arguments: tuple[Any, ...]) -> Any:
    """A `timezone`, from its offset and perhaps its name."""
    try:
        return cls(*arguments)
    except TypeError:
        raise ValueError("no such zone") from None
