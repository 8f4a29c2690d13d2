from shapeshift._core cimport tokens
from shapeshift._core.codecs cimport adapters
from shapeshift._core.codecs.values cimport coercion
from shapeshift._core.wire cimport codec


cdef class NumberTextCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object cls, fit


cdef class ZonedCodec(adapters.WrapperCodec):
    cdef object cls
    cdef bint insists
