cimport cython

from shapeshift._core.codecs cimport objects
from shapeshift._core.decoder cimport Decoder
from shapeshift._core.encoder cimport Encoder

cdef object _ABSENT


cdef class PositionalCodec(objects.ObjectCodec):
    cdef public tuple by_position
    cdef public bint allows_longer

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1
    @cython.locals(base=Py_ssize_t, position=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t)
    cdef Py_ssize_t read_members(self, Decoder decoder, tag_name) except -1
    @cython.locals(count=Py_ssize_t, position=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t, chosen=list)
    cdef int write_members(self, Encoder encoder, value, tag_name, tag) except -1


cdef class TypedDictCodec(objects.ObjectCodec):
    cdef object allocate(self, Decoder decoder)
    cdef object build(self, Decoder decoder, Py_ssize_t base, instance)
    cdef object stand_in(self, Encoder encoder, value)
    @cython.locals(chosen=list, found=Py_ssize_t)
    cdef list choose_members(self, value)
