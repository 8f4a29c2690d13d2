"""Quick paths for the usual forms of dates and UUIDs. The twin of dates.pyx.

Each gives None to leave a value to the whole grammar in wire/iso.py, which is all that this mode ever does.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _decline(value: Any) -> Any:
    return None


try_parse_datetime = try_parse_date = try_parse_uuid = _decline
try_format_datetime = try_format_date = try_format_uuid = _decline
# The second of these gives False for a datetime that is plainly not in UTC.
try_datetime_at = try_utc_microseconds = _decline
