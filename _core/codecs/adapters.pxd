from shapeshift._core.wire cimport codec, navigation
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class InterpretedCodec(codec.Codec):
    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1


cdef class SurrogateCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object accepts, to_surrogate, from_surrogate
    cdef bint built_in

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1


cdef class DeferredCodec(codec.Codec):
    cdef public codec.Codec target

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1


cdef class FragmentCodec(codec.Codec):
    cdef codec.Codec inner
    cdef tuple steps
    cdef object default_value

    cdef object read(self, Decoder decoder)
