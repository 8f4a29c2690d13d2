from libc.stdint cimport int64_t

from shapeshift._core.primitives.columns cimport ColumnBuffer
from shapeshift._core.primitives.reader cimport Reader
from shapeshift._core.primitives.writer cimport Writer

cdef object try_parse_span(int form, Reader reader)
cdef object try_parse(int form, str text)
cdef bint try_spell(int form, Writer writer, value) except -1
cdef object try_format(int form, value)
cdef object try_datetime_at(count, int64_t per_unit)
cdef object try_datetime_from(int64_t count, int64_t per_unit)
cdef bint try_load_count(Writer writer, value, int64_t per_unit) noexcept
cdef object try_parse_zoned_span(Reader reader, zone_in)
cdef object try_utc_microseconds(value)
cdef object try_timedelta_of(microseconds)
cdef object try_microseconds_of(value)
cdef bint try_spell_count(int cell, Writer writer, int64_t count) except -1


cdef class TimeBuffer(ColumnBuffer):
    cdef bint try_count_span(self, int cell, Reader source) except -1
