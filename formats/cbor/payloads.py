"""What the content of each tag means. Imported when the first decoder is made."""

from __future__ import annotations

import math
from uuid import UUID

from shapeshift import authoring
from shapeshift.cbor import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import datetime
    from typing import Any

parse_decimal = authoring.parse_decimal
_parse_datetime = authoring.parse_datetime
_datetime_at = authoring.datetime_at


def interpret(tag: int, content: Any) -> Any:
    """The datetime or UUID under a tag. A plain ValueError says what is wrong with the content."""
    if tag == markers.Tags.UUID:
        if type(content) is not bytes or len(content) != 16:
            raise ValueError("a UUID is 16 bytes")
        return UUID(bytes=content)
    if tag == markers.Tags.EPOCH_SECONDS:
        if type(content) is not int and type(content) is not float:
            raise ValueError("it holds a number of seconds")
        return _moment(content)
    moment = _parse_datetime(content) if type(content) is str else None
    if moment is None or moment.tzinfo is None:
        raise ValueError("it holds the text of a date and time with an offset")
    return moment


def _moment(seconds: float) -> datetime:
    moment: datetime | None = None
    if abs(seconds) < 2**40:
        whole = math.floor(seconds)
        moment = _datetime_at(whole * 10**6 + round((seconds - whole) * 10**6))
    if moment is None:
        raise authoring.SerializationError("the time is outside the years of datetime")
    return moment
