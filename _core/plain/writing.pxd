from libc.stdint cimport int64_t

from shapeshift._core.primitives cimport members
from shapeshift._core.wire cimport encoder, tree_decoder, tree_encoder


cdef class PlainEncoder(tree_encoder.TreeEncoder):
    cdef bint allow_nan, nan_as_null
    cdef public bint stays_inside

    cdef inline bint _try_push(self, value, int64_t kinds) except -1
    @cython.locals(at=Py_ssize_t)
    cpdef object take_map(self)
    @cython.locals(name=str)
    cdef Py_ssize_t write_scalar_members(self, members.MemberTable table, instance, Py_ssize_t index) except -1
