from libc.stdint cimport int64_t, uint64_t

from shapeshift cimport authoring
from shapeshift.cbor cimport floats, markers


cdef class CborEncoder(authoring.Encoder):
    @cython.locals(size=Py_ssize_t)
    cpdef int write_binary(self, data) except -1
    @cython.locals(head=int)
    cpdef bint try_write_digits_as_number(self, str digits) except -1

    cpdef int put_tag(self, uint64_t number) except -1
    cpdef int write_simple(self, number) except -1

    cdef inline int _put_head(self, int major, uint64_t argument) except -1
    cdef inline int _put_integer(self, int64_t value) except -1
    cdef int _put_wide_integer(self, value) except -1
    @cython.locals(size=int)
    cdef bint _try_put_sized(self, int head, value) except -1
    @cython.locals(finite=bint)
    cdef inline int _put_float(self, double value) except -1
    cdef inline int _put_text(self, text) except -1
