from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.json cimport markers


cdef class JsonScanner(authoring.Scanner):
    cdef int64_t nesting
    cdef int within
    cdef bint is_name, awaits_colon

    @cython.locals(byte=int, is_letter=bint)
    cpdef bint scan(self, bint final) except -1

    cdef inline int _after_structure(self, int byte) noexcept
    cdef inline int _after_comment(self, int byte) noexcept
