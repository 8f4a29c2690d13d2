from shapeshift._core.primitives cimport dates


cpdef object parse_datetime(str text)
cpdef object parse_date(str text)
cpdef object parse_uuid(str text)
cpdef object format_datetime(value)
cpdef object format_date(value)
cpdef object format_uuid(number)
cpdef object datetime_at(microseconds)
cpdef object utc_microseconds(value)
