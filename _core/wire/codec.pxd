from libc.stdint cimport int64_t

from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class Codec:
    cdef public int64_t kinds, scalars
    cdef public str label
    cdef public object contract

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1
    cpdef object read_paused(self, Decoder decoder)
