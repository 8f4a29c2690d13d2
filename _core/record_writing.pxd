cdef class DocumentWriter:
    cdef public object call, declared
    cdef readonly Encoder encoder
    cdef public Codec codec
    cdef bytes separator, start
    cdef bint is_plain
    cdef public Py_ssize_t written

    cdef int write_value(self, value, root) except -1
    cpdef bytes encode(self, value)
    cpdef int add_all(self, values, write) except -1


cdef class SequenceWriter(DocumentWriter):
    cdef Py_ssize_t count


cpdef int write_next(Encoder encoder, Codec codec, value) except -1
