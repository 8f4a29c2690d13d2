from shapeshift._core.primitives cimport pool
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _type


cdef class Engine:
    cdef dict _by_class, _by_alias, _by_address
    cdef pool.Pool _decoder_pool, _encoder_pool
    cdef bint _needs_context, _can_refer

    cdef inline codec.Codec _codec(self, declared)
    @cython.locals(entry=tuple)
    cdef codec.Codec _look_up(self, declared)
    @cython.locals(encoder=Encoder, root=codec.Codec)
    cdef inline object _write(self, declared, value)
    @cython.locals(decoder=Decoder, root=codec.Codec)
    cdef inline object _read(self, declared, codec.Codec part, data)
