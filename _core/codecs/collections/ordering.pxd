@cython.final
cdef class Sketch:
    cdef probes.Probes spare
    cdef object hash, subject
    cdef dict digests
    cdef Py_ssize_t levels
    cdef bint is_cut

    cpdef int write(self, Encoder encoder, Codec codec, value) except -1


@cython.final
cdef class Ordering:
    cdef Codec codec
    cdef probes.Probes spare

    cdef list order(self, Encoder encoder, owner, list values, list names)
