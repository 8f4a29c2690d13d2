cimport cython

from shapeshift._core cimport tokens
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class ScalarCodec(codec.Codec):
    cdef int write(self, Encoder encoder, value) except -1


cdef class BytesCodec(codec.Codec):
    cdef type cls

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1


cdef class OptionalCodec(codec.Codec):
    cdef readonly codec.Codec inner

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1


cdef class RangeCodec(codec.Codec):
    cdef object minimum, maximum

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.final
    cdef object _checked(self, number)


cdef class Float32Codec(codec.Codec):
    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1


cdef class CharCodec(codec.Codec):
    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1
