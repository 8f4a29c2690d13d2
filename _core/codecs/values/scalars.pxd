cdef class ScalarCodec(codec.Codec):
    pass


cdef class CoercingCodec(ScalarCodec):
    pass


cdef class BytesCodec(codec.Codec):
    cdef readonly type cls


cdef class OptionalCodec(codec.Codec):
    cdef readonly codec.Codec inner


cdef class RangeCodec(codec.Codec):
    cdef object minimum, maximum
    cdef bint coerces

    cpdef object checked(self, number)


cdef class Float32Codec(codec.Codec):
    cdef bint coerces


cdef class CharCodec(codec.Codec):
    pass


cdef bint is_missing(value) except -1


cdef class MissingAsNoneCodec(OptionalCodec):
    pass


cdef class MissingCodec(codec.Codec):
    cdef codec.Codec inner
    cdef bint as_null
