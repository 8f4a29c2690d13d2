from shapeshift._core.call cimport call_state
from shapeshift._core.primitives cimport pool
from shapeshift._core.wire.codec cimport Codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


@cython.final
cdef class Probes:
    cdef object make_encoder, make_decoder
    cdef pool.Pool encoders, decoders

    @cython.locals(probe=Encoder)
    cdef tuple write(self, Encoder outer, Codec codec, value)
    cdef bytes try_write(self, Encoder outer, Codec codec, value)
    @cython.locals(probe=Decoder)
    cdef object read(self, Encoder outer, data, read, tuple arguments)


cdef bytes comparable(data)
