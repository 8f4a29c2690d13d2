cdef object _microseconds(number, per_unit)
cdef object _datetime_at(microseconds)


cdef class EpochCodec(codec.Codec):
    cdef object cls
    cdef int64_t per_unit
    cdef bint coerces

    @cython.locals(microseconds=int64_t)
    cdef int write(self, Encoder encoder, value) except -1


cdef class SecondsCodec(adapters.WrapperCodec):
    cdef bint is_datetime
