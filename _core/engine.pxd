cimport cython

from shapeshift._core cimport codec, spare
from shapeshift._core.decoder cimport Decoder
from shapeshift._core.encoder cimport Encoder

cdef object _type


cdef class Engine:
    cdef dict _by_class, _by_alias
    cdef spare.Spare _spare_decoder, _spare_encoder
    cdef bint _needs_context, _can_refer

    @cython.final
    cdef inline codec.Codec _codec(self, declared)
    @cython.final
    @cython.locals(entry=tuple)
    cdef codec.Codec _look_up(self, declared)
    @cython.final
    @cython.locals(encoder=Encoder)
    cdef inline bytes _write(self, codec.Codec root, value)
    @cython.final
    @cython.locals(decoder=Decoder)
    cdef inline object _read(self, codec.Codec root, data, bint to_the_end)
