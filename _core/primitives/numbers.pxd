from libc.stdint cimport int64_t
from libc.string cimport memcpy


cpdef double shortest_single(double value) except? -1


@cython.final
cdef class NumberBuffer:
    cdef Py_buffer view
    cdef readonly Py_ssize_t count, width
    cdef readonly bint is_float

    # Each needs an index below `count`. The buffer need not be aligned.

    cdef inline int64_t int_at(self, Py_ssize_t index) noexcept:
        cdef int64_t number
        if self.width != 8:
            return (<unsigned char *>self.view.buf)[index]
        memcpy(&number, <char *>self.view.buf + 8 * index, 8)
        return number

    cdef inline double float_at(self, Py_ssize_t index) noexcept:
        cdef double number
        cdef float single
        if self.width == 4:
            memcpy(&single, <char *>self.view.buf + 4 * index, 4)
            return single
        if self.width != 8:
            return self.int_at(index)
        memcpy(&number, <char *>self.view.buf + 8 * index, 8)
        return number
