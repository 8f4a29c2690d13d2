from libc.stdint cimport int64_t, uint64_t

from shapeshift cimport authoring
from shapeshift.msgpack cimport markers


cdef class MsgPackScanner(authoring.Scanner):
    cdef int64_t values_left

    @cython.locals(marker=int, width=int, length=uint64_t)
    cpdef bint scan(self, bint final) except -1


cdef int _length_width(int marker) noexcept
