from libc.stdint cimport uint64_t

from shapeshift cimport authoring
from shapeshift.cbor cimport markers, reading


cdef class CborScanner(authoring.Scanner):
    cdef list outer
    cdef uint64_t values_left

    @cython.locals(info=int, size=int, argument=uint64_t)
    cpdef bint scan(self, bint final) except -1
    @cython.locals(major=int)
    cdef inline bint _count(self, int head, uint64_t argument) except -1
