"""What the bytes of each extension mean. Imported when the first decoder is made."""

from __future__ import annotations

from datetime import timedelta

from shapeshift import authoring
from shapeshift.msgpack import markers
from shapeshift.msgpack.ext import Timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

parse_decimal = authoring.parse_decimal
_MICROSECOND = timedelta(microseconds=1)


def interpret(code: int, payload: bytes) -> Any:
    """The value of a timestamp or of one of our extensions. A ValueError says what is wrong with the bytes."""
    if code == markers.Code.TIMESTAMP:
        return _moment(Timestamp.from_bytes(payload))
    if code == markers.Code.BIG_INTEGER:
        if not payload:
            raise ValueError("an integer needs at least one byte")
        return int.from_bytes(payload, signed=True)
    if code > markers.Code.DURATION:
        remedy = "references=References.ALLOW_CYCLES" if code <= markers.Code.DEFINITION else "a later release"
        raise authoring.SerializationError(
            f"extension {code} is one of shapeshift's own and needs {remedy}; "
            "if it is your application's, pass own_extensions=False"
        )
    size = 8 if code == markers.Code.DURATION else 16
    if len(payload) != size:
        raise ValueError(f"it has {len(payload)} bytes, not {size}; if it is your own, pass own_extensions=False")
    number = int.from_bytes(payload, signed=code != markers.Code.UINT128)
    return _duration(number) if code == markers.Code.DURATION else number


def _moment(stamp: Timestamp) -> Any:
    if stamp.nanoseconds % 1000:
        return stamp
    try:
        return stamp.to_datetime()
    except OverflowError:
        return stamp


def _duration(ticks: int) -> timedelta:
    if ticks % markers.TICKS_PER_MICROSECOND:
        raise authoring.SerializationError("the duration is finer than a microsecond; declare timedelta to cut it")
    return ticks // markers.TICKS_PER_MICROSECOND * _MICROSECOND
