cdef class ReferenceCodec(adapters.WrapperCodec):
    cdef readonly object shape
    cdef object sharing
    cdef readonly dict tracked
    cdef public object takes_class
    cdef public bint takes_any, keeps_types, cuts, counts_first, holds_nodes

    @cython.locals(call=call_state.CallState, graph=graphs.Graph, entry=graphs.Entry, outer=graphs.Entry)
    cdef object read(self, Decoder decoder)
    @cython.locals(graph=graphs.Graph, number=int64_t, partial=int64_t, status=int,
                   may_cut=bint, is_instance=bint, call=call_state.CallState)
    cdef int write(self, Encoder encoder, value) except -1

    cdef object _resolve(self, Decoder decoder, graphs.Graph graph, int64_t number)
    cdef int _write_use(self, Encoder encoder, graphs.Graph graph, value, int64_t number) except -1


cdef class RigidCodec(adapters.WrapperCodec):
    cdef object what


cdef class WholeCodec(adapters.WrapperCodec):
    pass
