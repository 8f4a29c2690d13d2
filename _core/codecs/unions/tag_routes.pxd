@cython.final
cdef class Route:
    cdef readonly classes.ClassCodec codec
    cdef Py_ssize_t own
    cdef object value
    cdef readonly bint resumes


@cython.final
cdef class TagRoutes:
    cdef readonly members.NameTable name, tags
    cdef readonly tuple routes
    cdef bint opens
    cdef public bint is_current

    cdef object read(self, Decoder decoder)
