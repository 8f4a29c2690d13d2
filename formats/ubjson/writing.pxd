from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.ubjson cimport markers, reading


cdef class UbjsonEncoder(authoring.Encoder):
    @cython.locals(size=Py_ssize_t)
    cpdef int write_binary(self, data) except -1
    @cython.locals(marker=int)
    cpdef int write_dynamic_number(self, number) except -1

    cpdef int write_char(self, str character) except -1

    cdef inline int _put_integer(self, int64_t value) except -1
    cdef inline int _put_text(self, text) except -1
    cdef int _put_high_precision(self, bytes digits) except -1
