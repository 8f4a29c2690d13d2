from shapeshift._core cimport tokens
from shapeshift._core.codecs.collections cimport maps, sequences
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.encoder cimport Encoder


cdef class AnyCodec(codec.Codec):
    cdef sequences.ListCodec lists
    cdef maps.DictCodec dicts
    cdef dict by_class
    cdef object find_codec

    @cython.locals(found=codec.Codec)
    cdef int write(self, Encoder encoder, value) except -1


cdef class UndeclaredDecimalCodec(codec.Codec):
    cdef object cls
    cdef bint is_text
