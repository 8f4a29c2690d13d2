@cython.final
cdef class Census:
    cdef Codec codec
    cdef Bounds coder
    cdef Py_ssize_t limit
    cdef bytearray counters
    cdef dict exact

    cdef bint admits(self, key) except -1
    cdef int count_exactly(self, keys) except -1


cdef Census count_key(Decoder decoder, Codec codec, keys, key, Census census)


@cython.final
cdef class KeyChecks:
    cdef Codec codec
    cdef bint freezes
    cdef public bint may_merge
    cdef probes.Probes spare

    cdef bint is_due(self, Encoder encoder, Py_ssize_t count, bint converted) except -1
    cpdef int check(self, Encoder encoder, list keys, bint converted) except -1
