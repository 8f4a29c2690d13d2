cdef class TreeEncoder(encoder.Encoder):
    cdef object render
    cdef stack.ValueStack values
    cdef Py_ssize_t base
    cdef readonly bint is_text, is_probe

    cpdef int add(self, value) except -1
    cpdef object root(self)
    cpdef object take_map(self)
    cdef int _forget(self) except -1
    cdef int _close(self, container) except -1
