"""Quick paths for the usual forms of dates and UUIDs. dates.py is the twin, and documents the interface."""

cimport cython
from cpython cimport datetime as c_datetime
from cpython.object cimport Py_TYPE
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport strcmp

from shapeshift._core.primitives.kernels cimport (
    ss_byte, ss_format_integer, ss_int_value, ss_new_ascii, ss_new_int, ss_new_uint128, ss_text_utf8, ss_uint128_bytes,
)
from shapeshift._core.tokens cimport Cell, Form

from datetime import UTC, date, datetime, time, timedelta, timezone

c_datetime.import_datetime()

cdef object utc = UTC, datetime_class = datetime, date_class = date, time_class = time
cdef object timedelta_class = timedelta, timezone_class = timezone
cdef dict zones = {0: UTC}
cdef const char *HEX = b"0123456789abcdef"

cdef signed char hex_values[256]
cdef int character
for character in range(256):
    hex_values[character] = int(chr(character), 16) if chr(character) in "0123456789abcdefABCDEF" else -1
# Where each pair of digits starts in the text of a UUID.
cdef ss_byte pair_places[16]
pair_places[:] = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34]

ctypedef struct Clock:
    int hour, minute, second, microsecond

ctypedef struct Day:
    int year, month, day

cdef enum:
    # Days are counted from 0000-03-01, which puts each leap day at the end of its year.
    DAYS_TO_1970 = 719468
    # In place of an offset in minutes.
    NO_OFFSET = 10000
    UNUSUAL = 10001


cdef inline int pair(const ss_byte *text) noexcept:
    cdef unsigned tens = text[0] - 48, ones = text[1] - 48
    return -1 if (tens > 9) | (ones > 9) else <int>(tens * 10 + ones)


cdef inline int digits(const ss_byte *text, int count) noexcept:
    """The value of 1, 2, 4 or 6 of them, or a negative number."""
    if count == 1:
        return text[0] - 48 if <ss_byte>(text[0] - 48) <= 9 else -1
    cdef int first = pair(text), second = pair(text + 2) if count > 2 else 0, third = pair(text + 4) if count > 4 else 0
    if first | second | third < 0:
        return -1
    return first if count == 2 else first * 100 + second if count == 4 else first * 10000 + second * 100 + third


@cython.cdivision(True)
cdef inline ss_byte *put_digits(ss_byte *to, unsigned value, int count, char then) noexcept:
    """The count is even."""
    cdef int at
    for at in range(count - 2, -1, -2):
        to[at], to[at + 1] = 48 + value % 100u // 10u, 48 + value % 10u
        value //= 100u
    to[count] = then
    return to + count + 1


@cython.cdivision(True)
cdef inline bint scan_date(const ss_byte *text, int *year, int *month, int *day) noexcept:
    year[0], month[0], day[0] = digits(text, 4), digits(text + 5, 2), digits(text + 8, 2)
    if text[4] != b"-" or text[7] != b"-" or year[0] < 1 or not 1 <= month[0] <= 12 or day[0] < 1:
        return False
    if month[0] != 2:
        return day[0] <= 30 + ((month[0] + month[0] // 8) & 1)
    return day[0] <= 28 + (year[0] % 4 == 0 and (year[0] % 100 != 0 or year[0] % 400 == 0))


cdef object zone_at(int minutes):
    zone = zones.get(minutes)
    if zone is None:
        zone = zones[minutes] = timezone(timedelta(minutes=minutes))
    return zone


cdef inline Py_ssize_t scan_fraction(const ss_byte *text, Py_ssize_t size, Py_ssize_t at, int *microsecond) noexcept:
    """Passes a point and at most six digits, if they are there."""
    cdef unsigned scale = 100000
    microsecond[0] = digits(text + at + 1, 6) if at + 6 < size and text[at] == b"." else -1
    if microsecond[0] >= 0:
        return at + 7
    microsecond[0] = 0
    if at + 1 < size and text[at] == b"." and digits(text + at + 1, 1) >= 0:
        at += 1
        while scale and at < size and digits(text + at, 1) >= 0:
            microsecond[0] += scale * digits(text + at, 1)
            scale //= 10u
            at += 1
    return at


cdef inline int scan_offset_clock(const ss_byte *text, Py_ssize_t size, bint cuts, Clock *clock) noexcept:
    """Gives the offset. If it `cuts`, digits after the microseconds are dropped."""
    clock.hour, clock.minute, clock.second = digits(text, 2), digits(text + 3, 2), digits(text + 6, 2)
    if not (text[2] == text[5] == 58 and 0 <= clock.hour < 24 and 0 <= clock.minute < 60 and 0 <= clock.second < 60):
        return UNUSUAL
    cdef Py_ssize_t at = scan_fraction(text, size, 8, &clock.microsecond)
    while cuts and 15 <= at < size and digits(text + at, 1) >= 0:
        at += 1
    if at == size:
        return NO_OFFSET
    if at + 1 == size and text[at] == b"Z":
        return 0
    if at + 6 != size or text[at] not in b"+-" or text[at + 3] != b":":
        return UNUSUAL
    cdef int hours = digits(text + at + 1, 2), minutes = digits(text + at + 4, 2)
    if not (0 <= hours < 24 and 0 <= minutes < 60):
        return UNUSUAL
    return (hours * 60 + minutes) * (1 if text[at] == b"+" else -1)


cdef inline object scan_clock(const ss_byte *text, Py_ssize_t size, bint cuts, Clock *clock):
    """Gives the zone, or None for no zone, or False."""
    cdef int offset = scan_offset_clock(text, size, cuts, clock)
    return utc if offset == 0 else None if offset == NO_OFFSET else False if offset == UNUSUAL else zone_at(offset)


@cython.cdivision(True)
cdef object parse_duration(const ss_byte *text, Py_ssize_t size):
    cdef int sign = -1 if text[0] == b"-" else 1, microsecond = 0, place = 0, unit
    cdef Py_ssize_t at = 1 + (sign < 0), start
    cdef int64_t seconds = 0, count
    if text[at - 1] != b"P":
        return None
    while at < size:
        if text[at] == b"T" and place < 2:
            at, place = at + 1, 2
        start, count = at, 0
        while at < size and at < start + 8 and digits(text + at, 1) >= 0:
            count, at = count * 10 + digits(text + at, 1), at + 1
        if at == start:
            return None
        start, at = at, scan_fraction(text, size, at, &microsecond)
        # Days come first, then the T, hours, minutes and seconds. Only seconds have a fraction.
        unit = 0 if at == size else 1 if text[at] == b"D" else 3 if text[at] == b"H" else 4 if text[at] == b"M" else 0
        unit = 5 if at < size and text[at] == b"S" else unit if at == start else 0
        if unit <= place or (unit > 1 and place < 2):
            return None
        seconds += count * (86400 if unit == 1 else 3600 if unit == 3 else 60 if unit == 4 else 1)
        at, place = at + 1, unit
    return c_datetime.timedelta_new(sign * (seconds // 86400), sign * (seconds % 86400), sign * microsecond)


cdef object parse_uuid(const ss_byte *text):
    cdef ss_byte raw[16]
    cdef int at, high, low, faults = 0
    for at in range(16):
        high, low = hex_values[text[pair_places[at]]], hex_values[text[pair_places[at] + 1]]
        faults |= high | low
        raw[at] = <ss_byte>(high * 16 + low)
    return ss_new_uint128(raw) if faults >= 0 and text[8] == text[13] == text[18] == text[23] == 45 else None


cdef object parse(int form, const ss_byte *text, Py_ssize_t size):
    cdef int year = 0, month = 0, day = 0
    cdef Clock at = Clock(0, 0, 0, 0)
    if form == Form.DATETIME and size >= 19 and text[10] == b"T" and scan_date(text, &year, &month, &day):
        zone = scan_clock(text + 11, size - 11, True, &at)
        if zone is not False:
            return c_datetime.datetime_new(year, month, day, at.hour, at.minute, at.second, at.microsecond, zone)
    elif form == Form.DATE and size == 10 and scan_date(text, &year, &month, &day):
        return c_datetime.date_new(year, month, day)
    elif form == Form.TIME and size >= 8:
        zone = scan_clock(text, size, False, &at)
        if zone is not False:
            return c_datetime.time_new(at.hour, at.minute, at.second, at.microsecond, zone)
    elif form == Form.DURATION and size >= 3:
        return parse_duration(text, size)
    elif form == Form.UUID and size == 36:
        return parse_uuid(text)
    return None


cdef object try_parse_span(int form, Reader reader):
    return parse(form, reader.data + reader.span.start, reader.span.size)


cdef object try_parse(int form, str text):
    cdef Py_ssize_t size = 0
    cdef const ss_byte *source = ss_text_utf8(text, &size) if text is not None else NULL
    return None if source == NULL else parse(form, source, size)


cdef inline ss_byte *put_date(ss_byte *to, value) noexcept:
    to = put_digits(to, c_datetime.date_year(value), 4, b"-")
    to = put_digits(to, c_datetime.date_month(value), 2, b"-")
    return put_digits(to, c_datetime.date_day(value), 2, b"T")


cdef object offset_in(zone, moment):
    """The offset, or None unless the zone is of one of the two classes that are written in C."""
    is_built_in = type(zone) is timezone_class or strcmp(Py_TYPE(zone).tp_name, "zoneinfo.ZoneInfo") == 0
    return zone.utcoffset(moment) if is_built_in else None


@cython.cdivision(True)
cdef inline ss_byte *put_clock(ss_byte *to, Clock clock, zone, moment) except? NULL:
    cdef int offset = 0
    if zone is not None and zone is not utc:
        shift = offset_in(zone, moment)
        if shift is None:
            return NULL
        offset = c_datetime.timedelta_days(shift) * 86400 + c_datetime.timedelta_seconds(shift)
        if offset % 60 or c_datetime.timedelta_microseconds(shift):
            return NULL
    to = put_digits(put_digits(put_digits(to, clock.hour, 2, b":"), clock.minute, 2, b":"), clock.second, 2, b".")
    if clock.microsecond:
        to = put_digits(to, clock.microsecond, 6, b"Z")
    to[-1] = 90 if offset == 0 else 43 if offset > 0 else 45
    if offset:
        to = put_digits(put_digits(to, abs(offset) // 3600, 2, b":"), abs(offset) // 60 % 60, 2, b" ")
    return to - (zone is None or offset != 0)


cdef inline ss_byte *put_count(ss_byte *to, unsigned count, char unit) noexcept:
    """A count has at most nine digits, and formatting one touches no more than twelve bytes."""
    if not count:
        return to
    to = ss_format_integer(to, count)
    to[0] = unit
    return to + 1


@cython.cdivision(True)
cdef ss_byte *put_duration(ss_byte *to, value) noexcept:
    cdef int64_t seconds = <int64_t>c_datetime.timedelta_days(value) * 86400 + c_datetime.timedelta_seconds(value)
    cdef unsigned microseconds = c_datetime.timedelta_microseconds(value)
    if seconds < 0:
        to[0] = b"-"
        to += 1
        seconds, microseconds = -seconds - (microseconds != 0), (1000000 - microseconds) % 1000000
    cdef unsigned clock = seconds % 86400
    to[0] = b"P"
    to = put_count(to + 1, seconds // 86400, b"D")
    if seconds and not (clock or microseconds):
        return to
    to[0] = b"T"
    to = put_count(put_count(to + 1, clock // 3600, b"H"), clock // 60 % 60, b"M")
    if clock and not (clock % 60 or microseconds):
        return to
    to = ss_format_integer(to, clock % 60)
    if microseconds:
        to[0] = b"."
        to = put_digits(to + 1, microseconds, 6, b"S") - 1
        while to[-1] == b"0":
            to -= 1
    to[0] = b"S"
    return to + 1


cdef ss_byte *put_uuid(ss_byte *to, number) noexcept:
    cdef ss_byte raw[16]
    cdef int at
    if not ss_uint128_bytes(number, raw):
        return NULL
    for at in range(16):
        to[pair_places[at]] = HEX[raw[at] >> 4]
        to[pair_places[at] + 1] = HEX[raw[at] & 15]
    to[8] = to[13] = to[18] = to[23] = 45
    return to + 36


cdef ss_byte *put(int form, ss_byte *to, value) except? NULL:
    """Needs 48 writable bytes. Gives the end, or NULL."""
    cdef Clock clock
    if form == Form.DATETIME and type(value) is datetime_class:
        clock.hour, clock.minute = c_datetime.datetime_hour(value), c_datetime.datetime_minute(value)
        clock.second, clock.microsecond = c_datetime.datetime_second(value), c_datetime.datetime_microsecond(value)
        return put_clock(put_date(to, value), clock, c_datetime.datetime_tzinfo(value), value)
    if form == Form.DATE and type(value) is date_class:
        return put_date(to, value) - 1
    if form == Form.TIME and type(value) is time_class:
        clock.hour, clock.minute = c_datetime.time_hour(value), c_datetime.time_minute(value)
        clock.second, clock.microsecond = c_datetime.time_second(value), c_datetime.time_microsecond(value)
        return put_clock(to, clock, c_datetime.time_tzinfo(value), None)
    if form == Form.DURATION and type(value) is timedelta_class:
        return put_duration(to, value)
    return put_uuid(to, value) if form == Form.UUID and type(value) is int else NULL


cdef bint try_spell(int form, Writer writer, value) except -1:
    cdef ss_byte *end = put(form, writer.spelling, value)
    writer.spelling_size = 0 if end == NULL else end - writer.spelling
    return end != NULL


cdef object try_format(int form, value):
    cdef ss_byte text[48]
    cdef ss_byte *end = put(form, text, value)
    return None if end == NULL else ss_new_ascii(text, end - text)


@cython.cdivision(True)
cdef inline bint find_day(int64_t since_1970, Day *found) noexcept:
    """False outside the years 1 to 9999."""
    if not 306 - DAYS_TO_1970 <= since_1970 < 3652365 - DAYS_TO_1970:
        return False
    # Neri and Schneider, "Euclidean affine functions and their application to calendar algorithms" (2022).
    cdef unsigned quarters = 4u * <unsigned>(since_1970 + DAYS_TO_1970) + 3u, century = quarters // 146097u
    cdef uint64_t years = 2939745ULL * (quarters % 146097u | 3u)
    cdef unsigned in_year = <unsigned>years // 11758980u, months = 2141u * in_year + 197913u
    cdef bint is_early = in_year >= 306u
    found.year = 100u * century + <unsigned>(years >> 32) + is_early
    found.month, found.day = (months >> 16) - 12u * is_early, (months & 0xFFFFu) // 2141u + 1u
    return True


@cython.cdivision(True)
cdef inline bint find_moment(int64_t microseconds, Day *day, Clock *clock) noexcept:
    # A time before the year 0 wraps, to one that is far too late.
    cdef uint64_t total = <uint64_t>microseconds + DAYS_TO_1970 * 86400000000ULL, seconds = total // 1000000u
    cdef unsigned in_day = seconds % 86400u
    clock[0] = Clock(in_day // 3600u, in_day // 60u % 60u, in_day % 60u, total % 1000000u)
    return find_day(<int64_t>(seconds // 86400u) - DAYS_TO_1970, day)


@cython.cdivision(True)
cdef inline int64_t days_since_1970(unsigned year, unsigned month, unsigned day) noexcept:
    cdef bint is_early = month <= 2u
    year, month = year - is_early, month + 12u * is_early
    cdef unsigned century = year // 100u
    cdef int64_t days = (1461u * year >> 2) - century + (century >> 2) + (979u * month - 2919u >> 5) + day
    return days - 1 - DAYS_TO_1970


cdef inline bint count_span(int cell, Reader reader, ColumnBuffer target) except -1:
    cdef const ss_byte *text = reader.data + reader.span.start
    cdef Py_ssize_t size = reader.span.size
    cdef int year = 0, month = 0, day = 0, offset
    cdef Clock at = Clock(0, 0, 0, 0)
    if not (size == 10 if cell == Cell.DAY else size >= 19 and text[10] == b"T"):
        return False
    if not scan_date(text, &year, &month, &day):
        return False
    cdef int64_t days = days_since_1970(year, month, day)
    if cell == Cell.DAY:
        target.put_integer(days, 4)
        return True
    offset = scan_offset_clock(text + 11, size - 11, True, &at)
    # In the first and the last year, an offset may lead outside those of a datetime.
    if offset == UNUSUAL or (offset == NO_OFFSET) != (cell == Cell.LOCAL_TIME) or year == 1 or year == 9999:
        return False
    cdef int64_t minutes = (days * 24 + at.hour) * 60 + at.minute - (0 if offset == NO_OFFSET else offset)
    target.put_integer((minutes * 60 + at.second) * 1000000 + at.microsecond, 8)
    return True


cdef class TimeBuffer(ColumnBuffer):
    cdef bint try_count_span(self, int cell, Reader source) except -1:
        return count_span(cell, source, self)


cdef bint try_spell_count(int cell, Writer writer, int64_t count) except -1:
    cdef Day day = Day(0, 0, 0)
    cdef Clock at = Clock(0, 0, 0, 0)
    if not (find_day(count, &day) if cell == Cell.DAY else find_moment(count, &day, &at)):
        return False
    cdef ss_byte *to = put_digits(writer.spelling, day.year, 4, b"-")
    to = put_digits(put_digits(to, day.month, 2, b"-"), day.day, 2, b"T")
    to = to - 1 if cell == Cell.DAY else put_clock(to, at, utc if cell == Cell.INSTANT else None, None)
    writer.spelling_size = to - writer.spelling
    return True


cdef object try_datetime_at(count, int64_t per_unit):
    cdef int64_t total = 0
    return try_datetime_from(total, per_unit) if type(count) is int and ss_int_value(count, &total) else None


cdef object try_datetime_from(int64_t count, int64_t per_unit):
    cdef Day day = Day(0, 0, 0)
    cdef Clock at = Clock(0, 0, 0, 0)
    if not -9e18 < <double>count * per_unit < 9e18 or not find_moment(count * per_unit, &day, &at):
        return None
    return c_datetime.datetime_new(day.year, day.month, day.day, at.hour, at.minute, at.second, at.microsecond, utc)


cdef inline int64_t seconds_on_clock(value) noexcept:
    cdef int64_t days = days_since_1970(
        c_datetime.datetime_year(value), c_datetime.datetime_month(value), c_datetime.datetime_day(value)
    )
    cdef int64_t hours = days * 24 + c_datetime.datetime_hour(value)
    return (hours * 60 + c_datetime.datetime_minute(value)) * 60 + c_datetime.datetime_second(value)


cdef object try_utc_microseconds(value):
    if type(value) is not datetime_class:
        return None
    zone = c_datetime.datetime_tzinfo(value)
    if zone is not utc:
        if zone is None or offset_in(zone, value):
            return False
        return None
    return ss_new_int(seconds_on_clock(value) * 1000000 + c_datetime.datetime_microsecond(value))


@cython.cdivision(True)
cdef bint try_load_count(Writer writer, value, int64_t per_unit) noexcept:
    if type(value) is not datetime_class or c_datetime.datetime_tzinfo(value) is not utc:
        return False
    cdef unsigned fraction = c_datetime.datetime_microsecond(value)
    cdef int64_t seconds = seconds_on_clock(value)
    # Dividing by a variable would take as long as all the rest.
    if per_unit == 1000000:
        writer.integer = seconds
        return fraction == 0
    if per_unit == 1000:
        writer.integer = seconds * 1000 + fraction // 1000u
        return fraction % 1000u == 0
    writer.integer = seconds * 1000000 + fraction
    return per_unit == 1


cdef object try_parse_zoned_span(Reader reader, zone_in):
    cdef const ss_byte *text = reader.data + reader.span.start
    cdef Py_ssize_t size = reader.span.size, end = 25
    cdef int year = 0, month = 0, day = 0
    cdef Clock at = Clock(0, 0, 0, 0)
    while end < size and end < 32 and text[end] != b"[":
        end += 1
    if not end < size < 100 or text[end] != b"[" or text[size - 1] != b"]" or text[10] != b"T":
        return None
    cdef int offset = scan_offset_clock(text + 11, end - 11, False, &at)
    # With Z or -00:00 it is only an instant.
    if offset >= NO_OFFSET or (offset == 0 and text[end - 6] != b"+") or not scan_date(text, &year, &month, &day):
        return None
    zone = zone_in(ss_new_ascii(text + end, size - end))
    moment = c_datetime.datetime_new(year, month, day, at.hour, at.minute, at.second, at.microsecond, zone)
    shift = offset_in(zone, moment)
    if shift is None or c_datetime.timedelta_microseconds(shift):
        return None
    cdef int seconds = c_datetime.timedelta_days(shift) * 86400 + c_datetime.timedelta_seconds(shift)
    return moment if seconds == offset * 60 else None


cdef object try_timedelta_of(microseconds):
    cdef int64_t total = 0
    if type(microseconds) is not int or not ss_int_value(microseconds, &total):
        return None
    return c_datetime.timedelta_new(total // 1000000 // 86400, total // 1000000 % 86400, total % 1000000)


cdef object try_microseconds_of(value):
    if type(value) is not timedelta_class or abs(c_datetime.timedelta_days(value)) > 100000000:
        return None
    cdef int64_t seconds = <int64_t>c_datetime.timedelta_days(value) * 86400 + c_datetime.timedelta_seconds(value)
    return ss_new_int(seconds * 1000000 + c_datetime.timedelta_microseconds(value))
