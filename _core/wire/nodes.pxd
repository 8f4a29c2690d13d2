cdef dict _NATIVES


cdef class Node:
    cdef public object value
    cdef public tokens.Token token
    cdef public Py_ssize_t line, column, start, stop

    cpdef object read_as(self, tokens.Token token)
    cpdef bint is_lenient_as(self, tokens.Token token) except -1


cpdef int plain_token(value) noexcept
cpdef int native_token(value) except -2
cpdef bint is_native(value) except -1
