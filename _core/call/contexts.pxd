cdef class Context:
    cdef public object state
    cdef readonly list _serializers, _hooked_decoders
    cdef readonly set _hooked
    cdef dict _roots
    cdef graphs.Graph _graph
    cdef object _lock, _unlock

    cpdef graphs.Graph _tables(self)
    cdef graphs.Graph _made_graph(self)


cpdef Context started(Context context)
