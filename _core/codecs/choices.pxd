from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.primitives cimport identities
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder


cdef class ChoiceCodec(codec.Codec):
    cdef dict by_wire
    cdef identities.IdentityTable by_identity
    cdef int64_t wire_kinds
    cdef tuple wires
    cdef public object from_other, to_other

    @cython.locals(entry=tuple)
    cdef object read(self, Decoder decoder)
