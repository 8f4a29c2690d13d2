cdef bint is_missing(value) except -1


cdef class MissingAsNoneCodec(scalars.OptionalCodec):
    pass


cdef class MissingCodec(codec.Codec):
    cdef codec.Codec inner
    cdef bint as_null
