from shapeshift._core.codecs.values cimport scalars
from shapeshift._core.wire cimport codec

cdef bint is_missing(value) except -1


cdef class MissingAsNoneCodec(scalars.OptionalCodec):
    pass


cdef class MissingCodec(codec.Codec):
    cdef codec.Codec inner
    cdef bint as_null
