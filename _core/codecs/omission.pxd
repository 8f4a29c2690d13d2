cpdef bint same(value, default_value) except -1


@cython.final
cdef class Omission:
    cdef str comparing, asking
    cdef public object by_class, default_value, write_if
    cdef public bint if_none, if_default, is_optional

    cpdef bint applies(self, value) except -1
