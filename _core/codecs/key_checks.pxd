from shapeshift._core.wire.codec cimport Codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class KeyChecks:
    cdef Codec codec
    cdef bint freezes
    cdef public bint may_merge
    cdef object make_encoder, make_decoder

    cpdef int check(self, Encoder encoder, list keys, bint converted) except -1
    cdef list _read_back(self, Encoder encoder, list keys)
    cdef object _read_back_one(self, Encoder encoder, Encoder writer, Decoder reader, key)
