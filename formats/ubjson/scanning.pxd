from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.ubjson cimport markers, reading


cdef class UbjsonScanner(authoring.Scanner):
    cdef list outer
    cdef int64_t left, last, layout

    @cython.locals(marker=int, size=int64_t, closes=bint)
    cdef bint _step(self) except -1
    @cython.locals(element=int, count=int64_t, size=int)
    cdef bint _open(self, int marker) except -1
    cdef inline int _next_byte(self) noexcept
    @cython.locals(length=int64_t)
    cdef int64_t _length(self, int marker) except? -1
