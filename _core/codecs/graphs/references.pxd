from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state, deep_graphs, definitions, graph as graphs, read_table
from shapeshift._core.codecs cimport adapters
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _UNMADE


cdef class ReferenceCodec(adapters.WrapperCodec):
    cdef readonly object shape
    cdef object sharing
    cdef dict tracked
    cdef public object takes_class
    cdef public bint takes_any, keeps_types, cuts, counts_first, holds_nodes

    @cython.locals(call=call_state.CallState, graph=graphs.Graph, entry=read_table.Entry, outer=read_table.Entry,
                   number=int64_t, start=Py_ssize_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(graph=graphs.Graph, number=int64_t, conversions=Py_ssize_t, partial=int64_t, status=int,
                   may_cut=bint, is_instance=bint, call=call_state.CallState)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.locals(entry=read_table.Entry)
    cdef object _resolve(self, Decoder decoder, graphs.Graph graph, int64_t number)
    cdef int _write_outermost(self, Encoder encoder, graphs.Graph graph, value) except -1
    @cython.locals(status=int, converted=bint, first=ReferenceCodec)
    cdef int _write_use(self, Encoder encoder, graphs.Graph graph, value, int64_t number) except -1


cdef class RigidCodec(adapters.WrapperCodec):
    cdef object what

    @cython.locals(graph=graphs.Graph, barrier=int64_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(graph=graphs.Graph, barrier=int64_t, partial_again=int64_t)
    cdef int write(self, Encoder encoder, value) except -1


cdef class WholeCodec(adapters.WrapperCodec):
    @cython.locals(graph=graphs.Graph)
    cdef object read(self, Decoder decoder)
    @cython.locals(graph=graphs.Graph, partial=int64_t)
    cdef int write(self, Encoder encoder, value) except -1
