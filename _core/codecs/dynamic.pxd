cimport cython

from shapeshift._core cimport codec, tokens
from shapeshift._core.codecs cimport containers
from shapeshift._core.encoder cimport Encoder


cdef class AnyCodec(codec.Codec):
    cdef containers.ListCodec lists
    cdef containers.DictCodec dicts
    cdef dict by_class
    cdef object find_codec

    @cython.locals(found=codec.Codec)
    cdef int write(self, Encoder encoder, value) except -1


cdef class UndeclaredDecimalCodec(codec.Codec):
    cdef object cls
    cdef bint is_text

    cdef int write(self, Encoder encoder, value) except -1
