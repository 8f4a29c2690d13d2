from shapeshift._core.call cimport definitions
from shapeshift._core.codecs.classes cimport classes
from shapeshift._core.codecs.collections cimport sequences
from shapeshift._core.primitives cimport members
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _ABSENT


cdef class PositionalCodec(classes.ClassCodec):
    cdef tuple by_position
    cdef bint allows_longer, is_in_order, is_tuple, writes_all

    @cython.locals(table=members.MemberTable, index=Py_ssize_t, step=Py_ssize_t)
    cdef int write(self, Encoder encoder, value) except -1
    cdef inline Py_ssize_t _index_at(self, Py_ssize_t position) except -2
    @cython.locals(base=Py_ssize_t, position=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t)
    cdef Py_ssize_t read_members(self, Decoder decoder, tag_name) except -1
    @cython.locals(count=Py_ssize_t, position=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t)
    cdef int write_chosen(self, Encoder encoder, value, list chosen, tag_name, tag) except -1
