from shapeshift._core.call cimport graph as graphs

cdef class ValueCodec(codec.Codec):
    cdef public codec.Codec plain, shared
    cdef object slot_for
    cdef bint reads_parts
    cdef public Ordering ordering

    @cython.locals(entries=dict, items=list, census=dict, graph=graphs.Graph)
    cpdef object read_node(self, Decoder decoder, dict places)
    cpdef int write_node(self, Encoder encoder, node) except -1

    cdef object _read_scalar(self, Decoder decoder)
    cdef object _read_reference(self, Decoder decoder, int64_t number, bint must_resolve)


cdef class NodeCodec(codec.Codec):
    cdef ValueCodec values


cdef object _node(str kind, data)
