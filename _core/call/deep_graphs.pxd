cdef int write(Encoder encoder, graphs.Graph graph, codec.Codec slot, root, bint counts_first) except -1
cdef object read(Decoder decoder, graphs.Graph graph, codec.Codec slot, end)
@cython.locals(reader=Decoder)
cdef object fetch(Decoder decoder, graphs.Graph graph, int64_t number, codec.Codec slot)
@cython.locals(reader=Decoder, entry=graphs.Entry, slot=codec.Codec)
cdef int _fill_pending(graphs.Graph graph) except -1
cdef int settle(graphs.Graph graph, Py_ssize_t since) except -1
cpdef int finish(graphs.Graph graph) except -1
@cython.locals(entry=graphs.Entry, stack=list, order=list, is_finished=dict)
cdef bint _run_calls(graphs.Graph graph, list roots) except -1
