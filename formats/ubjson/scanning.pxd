cimport cython
from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.ubjson cimport markers, reading


cdef class UbjsonScanner(authoring.Scanner):
    cdef list outer
    cdef int64_t left, last, layout

    cpdef int reset(self, decoder=*) except -1
    cpdef bint scan(self, bint final) except -1
    @cython.final
    @cython.locals(marker=int, size=int64_t, closes=bint)
    cdef bint _step(self) except -1
    @cython.final
    @cython.locals(element=int, count=int64_t, size=int)
    cdef bint _open(self, int marker) except -1
    @cython.final
    cdef inline int _next_byte(self) noexcept
    @cython.final
    @cython.locals(length=int64_t)
    cdef int64_t _length(self, int marker) except? -1
