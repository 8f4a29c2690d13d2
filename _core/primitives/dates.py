"""Quick paths for the usual forms of dates and UUIDs. The twin of dates.pyx.

Each gives None to leave a value to the whole grammar in wire/iso.py, which is all that this mode ever does.
"""

from __future__ import annotations

from shapeshift._core.primitives.columns import ColumnBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _decline(*arguments: object) -> Any:
    return None


# Each of these takes a `Form` first. A UUID is its integer.
try_parse_span = _decline  # The value that a reader's span spells.
try_parse = _decline  # The same, from a str.
try_spell = _decline  # Whether a value has been made a writer's spelling.
try_format = _decline  # The same, as a str.
# The datetime that a span spells with an offset and a zone. A function is given the zone in its brackets.
try_parse_zoned_span = _decline
# A datetime from a count of units of so many microseconds, and whether that has been made a writer's `integer`.
try_datetime_at = try_datetime_from = try_load_count = _decline
# To and from microseconds. The first gives False for a datetime that is plainly not in UTC.
try_utc_microseconds = try_timedelta_of = try_microseconds_of = _decline
# Whether a count since 1970, of a `Cell`, has been made a writer's spelling.
try_spell_count = _decline


class TimeBuffer(ColumnBuffer):
    """One that does the inverse."""
