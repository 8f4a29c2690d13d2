from shapeshift._core.wire cimport codec, navigation
from shapeshift._core.wire.decoder cimport Decoder


cdef class Faults:
    cdef Decoder decoder
    cdef list found
    cdef object outer
    cdef public object step


cdef class GatheringCodec(codec.Codec):
    cdef codec.Codec inner


cdef class RecoveringCodec(codec.Codec):
    cdef codec.Codec inner
    cdef public object step


cdef int _go_back(Decoder decoder, start, checkpoint) except -1


cdef class SecondLookCodec(codec.Codec):
    cdef codec.Codec inner, thorough
    cdef object make_thorough
