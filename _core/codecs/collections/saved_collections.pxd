from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state, deep_graphs, graph as graphs
from shapeshift._core.codecs cimport adapters
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


@cython.final
cdef class Waiting:
    cdef readonly object key


cdef class WaitingKeyCodec(adapters.WrapperCodec):
    @cython.locals(graph=graphs.Graph)
    cdef object read(self, Decoder decoder)


cdef bint _has_waiting(keys) except -1
@cython.locals(graph=graphs.Graph)
cdef int put(Decoder decoder, target, base, items) except -1


cdef class HashedCodec(adapters.WrapperCodec):
    @cython.locals(graph=graphs.Graph)
    cdef object read(self, Decoder decoder)
    @cython.locals(graph=graphs.Graph, uses=int64_t)
    cdef int write(self, Encoder encoder, value) except -1


cdef class SavedCollectionCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object base, plain, factories

    cdef object read_into(self, Decoder decoder, target)
    cdef int _read_setting(self, Decoder decoder, target) except -1
