cdef class Codec:
    cdef tuple parts
    cdef public int64_t kinds, scalars
    cdef public str label
    cdef public object contract
    cdef public bint has_plain_keys

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1
    cpdef object read_paused(self, Decoder decoder)
    cdef bint is_plain_key(self, key) except -1
    cdef int write_key(self, Encoder encoder, key) except -1
    cdef object hashed_as(self, key)
    cdef object read_span(self, Decoder decoder)
