"""Quick paths for the usual forms of dates and UUIDs. dates.py is the twin, and documents the interface."""

cimport cython
from cpython cimport datetime as c_datetime
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from libc.stdint cimport int64_t, uint64_t

from shapeshift._core.primitives.kernels cimport (
    ss_byte, ss_int_value, ss_new_ascii, ss_new_int, ss_new_uint128, ss_store_big_endian, ss_text_utf8,
)

from datetime import UTC, date, datetime, timedelta, timezone

c_datetime.import_datetime()

cdef object utc = UTC, datetime_class = datetime, timezone_class = timezone
cdef dict zones = {0: UTC}
cdef const char *HEX = b"0123456789abcdef"

cdef enum:
    # Days are counted from 0000-03-01, which puts each leap day at the end of its year.
    DAYS_TO_1970 = 719468
    DAYS_IN_400_YEARS = 146097


cdef inline int digits(const ss_byte *text, int count) noexcept:
    cdef int value = 0, at
    for at in range(count):
        if <ss_byte>(text[at] - 48) > 9:
            return -1
        value = value * 10 + text[at] - 48
    return value


@cython.cdivision(True)
cdef inline ss_byte *put_digits(ss_byte *to, unsigned value, int count, char then) noexcept:
    cdef int at
    for at in range(count - 1, -1, -1):
        to[at] = 48 + value % 10
        value //= 10
    to[count] = then
    return to + count + 1


@cython.cdivision(True)
cdef inline bint scan_date(const ss_byte *text, int *year, int *month, int *day) noexcept:
    year[0], month[0], day[0] = digits(text, 4), digits(text + 5, 2), digits(text + 8, 2)
    if text[4] != b"-" or text[7] != b"-" or year[0] < 1 or not 1 <= month[0] <= 12 or day[0] < 1:
        return False
    # The 29th of February is left to the whole grammar.
    return day[0] <= (28 if month[0] == 2 else 30 + ((month[0] + month[0] // 8) & 1))


cdef object zone_at(int minutes):
    zone = zones.get(minutes)
    if zone is None:
        zone = zones[minutes] = timezone(timedelta(minutes=minutes))
    return zone


cpdef object try_parse_datetime(str text):
    cdef Py_ssize_t size = len(text), at = 19
    cdef int year = 0, month = 0, day = 0, microsecond = 0, scale = 100000, hours, minutes
    if size < 19 or not text.isascii():
        return None
    cdef const ss_byte *source = ss_text_utf8(text, &size)
    cdef unsigned hour = digits(source + 11, 2), minute = digits(source + 14, 2), second = digits(source + 17, 2)
    if not (scan_date(source, &year, &month, &day) and source[10] == b"T" and source[13] == b":"
            and source[16] == b":" and hour < 24 and minute < 60 and second < 60):
        return None
    if size > 20 and source[19] == b"." and digits(source + 20, 1) >= 0:
        at = 20
        while at < size and digits(source + at, 1) >= 0:
            microsecond += scale * digits(source + at, 1)
            scale = <unsigned>scale // 10u
            at += 1
    if at == size:
        zone = None
    elif at + 1 == size and source[at] == b"Z":
        zone = utc
    elif at + 6 == size and source[at] in b"+-" and source[at + 3] == b":":
        hours, minutes = digits(source + at + 1, 2), digits(source + at + 4, 2)
        if not (0 <= hours < 24 and 0 <= minutes < 60):
            return None
        zone = zone_at((hours * 60 + minutes) * (1 if source[at] == b"+" else -1))
    else:
        return None
    return c_datetime.datetime_new(year, month, day, hour, minute, second, microsecond, zone)


cpdef object try_parse_date(str text):
    cdef Py_ssize_t size = len(text)
    cdef int year = 0, month = 0, day = 0
    if size == 10 and text.isascii() and scan_date(ss_text_utf8(text, &size), &year, &month, &day):
        return c_datetime.date_new(year, month, day)
    return None


cdef inline ss_byte *put_date(ss_byte *to, value) noexcept:
    to = put_digits(to, c_datetime.date_year(value), 4, b"-")
    to = put_digits(to, c_datetime.date_month(value), 2, b"-")
    return put_digits(to, c_datetime.date_day(value), 2, b"T")


cpdef object try_format_date(value):
    cdef ss_byte text[16]
    if type(value) is not date:
        return None
    put_date(text, value)
    return ss_new_ascii(text, 10)


cpdef object try_format_datetime(value):
    cdef ss_byte text[40]
    cdef int offset = 0
    if type(value) is not datetime_class:
        return None
    zone = c_datetime.datetime_tzinfo(value)
    if zone is not None and zone is not utc:
        if type(zone) is not timezone_class:
            return None
        shift = zone.utcoffset(None)
        offset = c_datetime.timedelta_days(shift) * 86400 + c_datetime.timedelta_seconds(shift)
        if offset % 60 or c_datetime.timedelta_microseconds(shift):
            return None
    cdef ss_byte *to = put_date(text, value)
    to = put_digits(to, c_datetime.datetime_hour(value), 2, b":")
    to = put_digits(to, c_datetime.datetime_minute(value), 2, b":")
    to = put_digits(to, c_datetime.datetime_second(value), 2, b".")
    if c_datetime.datetime_microsecond(value):
        to = put_digits(to, c_datetime.datetime_microsecond(value), 6, b"Z")
    to[-1] = b"Z"
    if offset:
        to[-1] = 43 if offset > 0 else 45
        to = put_digits(to, abs(offset) // 3600, 2, b":")
        to = put_digits(to, abs(offset) // 60 % 60, 2, b" ")
    return ss_new_ascii(text, to - text - (zone is None or offset != 0))


cpdef object try_datetime_at(microseconds):
    cdef int64_t total = 0, seconds, days
    if type(microseconds) is not int or not ss_int_value(microseconds, &total):
        return None
    seconds = total // 1000000
    days = seconds // 86400 + DAYS_TO_1970
    if not 306 <= days < 3652365:
        return None
    cdef unsigned clock = seconds % 86400, era = days // DAYS_IN_400_YEARS, in_era = days % DAYS_IN_400_YEARS
    cdef unsigned year = (in_era - in_era // 1460u + in_era // 36524u - in_era // 146096u) // 365u
    cdef unsigned in_year = in_era - (365u * year + year // 4u - year // 100u)
    cdef unsigned month = (5u * in_year + 2u) // 153u
    return c_datetime.datetime_new(
        era * 400 + year + (month >= 10), (month + 2u) % 12u + 1u, in_year - (153u * month + 2u) // 5u + 1u,
        clock // 3600u, clock // 60u % 60u, clock % 60u, total % 1000000, utc,
    )


cpdef object try_utc_microseconds(value):
    if type(value) is not datetime_class:
        return None
    zone = c_datetime.datetime_tzinfo(value)
    if zone is not utc:
        if zone is None or (type(zone) is timezone_class and zone.utcoffset(None)):
            return False
        return None
    cdef int64_t month = (c_datetime.datetime_month(value) + 9) % 12
    cdef int64_t year = c_datetime.datetime_year(value) - (month >= 10)
    cdef int64_t days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5
    days += c_datetime.datetime_day(value) - 1 - DAYS_TO_1970
    cdef int64_t hours = days * 24 + c_datetime.datetime_hour(value)
    cdef int64_t seconds = (hours * 60 + c_datetime.datetime_minute(value)) * 60 + c_datetime.datetime_second(value)
    return ss_new_int(seconds * 1000000 + c_datetime.datetime_microsecond(value))


cdef signed char hex_values[128]
cdef int character
for character in range(128):
    hex_values[character] = int(chr(character), 16) if chr(character) in "0123456789abcdefABCDEF" else -1
# Where each pair of digits starts in the text of a UUID.
cdef ss_byte pair_places[16]
pair_places[:] = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34]


cpdef object try_parse_uuid(str text):
    cdef Py_ssize_t size = len(text)
    cdef ss_byte raw[16]
    cdef int at, high, low, faults = 0
    if size != 36 or not text.isascii():
        return None
    cdef const ss_byte *source = ss_text_utf8(text, &size)
    for at in range(16):
        high, low = hex_values[source[pair_places[at]]], hex_values[source[pair_places[at] + 1]]
        faults |= high | low
        raw[at] = <ss_byte>(high * 16 + low)
    if faults < 0 or not source[8] == source[13] == source[18] == source[23] == 45:
        return None
    return ss_new_uint128(raw)


cpdef object try_format_uuid(number):
    cdef ss_byte text[36]
    cdef ss_byte raw[16]
    cdef int at
    ss_store_big_endian(raw, <uint64_t>PyLong_AsUnsignedLongLongMask(number >> 64), 8)
    ss_store_big_endian(raw + 8, <uint64_t>PyLong_AsUnsignedLongLongMask(number), 8)
    for at in range(16):
        text[pair_places[at]] = HEX[raw[at] >> 4]
        text[pair_places[at] + 1] = HEX[raw[at] & 15]
    text[8] = text[13] = text[18] = text[23] = 45
    return ss_new_ascii(text, 36)
