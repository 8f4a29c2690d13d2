cdef class RecordReader:
    cdef Decoder decoder
    cdef Codec codec
    cdef Py_ssize_t largest
    cdef bint has_everything, can_try
    cdef navigation.Bookmark before, start
    cdef public object begun, failure
    cdef public Py_ssize_t passed, taken, last_size

    @cython.locals(is_whole=bint)
    cpdef object read_next(self, Codec codec)
    cpdef object read(self, Codec codec)
    cpdef object settle(self, value)
    @cython.final
    cdef object take(self)
    cpdef bint pass_children(self, bint is_map, step) except -1


cdef object _take(value)
