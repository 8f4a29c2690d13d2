cdef class IteratorCodec(codec.Codec):
    cdef codec.Codec element, others
    cdef bint only_iterators
    cdef str count
    cdef probes.Probes spare

    @cython.locals(index=Py_ssize_t)
    cdef Py_ssize_t _write_elements(self, Encoder encoder, iterators.Taken taken, iterators.Outlet outlet) except -1
    @cython.locals(start=Py_ssize_t)
    cdef int _write_count_last(self, Encoder encoder, iterators.Taken taken, iterators.Outlet outlet) except -1
