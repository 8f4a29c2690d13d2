cdef class Context:
    cdef public object type_mode, on_serialize, on_deserialize, limits, state, _serializer
    cdef readonly list _hooked_decoders
    cdef readonly set _hooked
    cdef dict _roots
    cdef graphs.Graph _graph
    cdef pool.Claim _holder

    cpdef graphs.Graph _tables(self)
    cdef graphs.Graph _made_graph(self)


cpdef Context started(Context context)
