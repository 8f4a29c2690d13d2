@cython.final
cdef class Route:
    cdef classes.ClassCodec codec
    cdef Py_ssize_t own
    cdef object value
    cdef readonly bint resumes


@cython.final
cdef class TagRoutes:
    cdef members.NameTable name, tags
    cdef tuple routes
    cdef bint opens
    cdef public bint is_current

    cdef object read(self, Decoder decoder)
