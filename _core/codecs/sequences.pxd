cimport cython

from shapeshift._core cimport codec
from shapeshift._core.codecs cimport containers
from shapeshift._core.decoder cimport Decoder
from shapeshift._core.encoder cimport Encoder


cdef class CollectionCodec(containers.ListCodec):
    cdef object cls
    cdef public object accepts, key_checks, maxlen
    cdef public bint freezes_elements

    cdef object read(self, Decoder decoder)
    @cython.locals(items=list, conversions=Py_ssize_t)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.final
    @cython.locals(index=Py_ssize_t, census=dict)
    cdef set _fill_set(self, Decoder decoder, set members, list items)


cdef class TupleCodec(codec.Codec):
    cdef tuple items

    @cython.locals(index=Py_ssize_t, item=codec.Codec, values=list, step=Py_ssize_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(index=Py_ssize_t, item=codec.Codec, step=Py_ssize_t)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.final
    cdef object _wrong_length(self, str found)
