from shapeshift._core cimport tokens
from shapeshift._core.wire cimport navigation
from shapeshift._core.wire.codec cimport Codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _UNSETTLED


cdef class RecordReader:
    cdef Decoder decoder
    cdef Py_ssize_t largest
    cdef bint has_everything
    cdef public object begun
    cdef public Py_ssize_t passed

    @cython.locals(decoder=Decoder, start=Py_ssize_t)
    cpdef object read_next(self, Codec codec)
    @cython.locals(decoder=Decoder)
    cpdef object read(self, Codec codec)
    @cython.locals(decoder=Decoder, found=bint)
    cpdef bint pass_children(self, bint is_map, step) except -1


cpdef int write_next(Encoder encoder, Codec codec, value) except -1
