from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state, definitions, graph as graphs
from shapeshift._core.codecs.collections.ordering cimport Ordering
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _Value, _new, _REFERENCE_STEMS


cdef class ValueCodec(codec.Codec):
    cdef public codec.Codec plain, shared
    cdef object slot_for
    cdef bint reads_parts
    cdef public Ordering ordering

    @cython.locals(number=int64_t, start=Py_ssize_t, busy=bint, entries=dict, items=list, census=dict,
                   graph=graphs.Graph)
    cpdef object read_node(self, Decoder decoder, dict places)
    @cython.locals(kind=str, busy=bint)
    cpdef int write_node(self, Encoder encoder, node) except -1

    cdef object _sorted(self, Encoder encoder, node)
    cdef object _read_scalar(self, Decoder decoder)
    cdef object _read_reference(self, Decoder decoder, int64_t number, bint must_resolve)
    cdef int _write_key(self, Encoder encoder, key, dict entries) except -1


cdef class NodeCodec(codec.Codec):
    cdef ValueCodec values


cdef object _node(str kind, data)
