cpdef int skip_unwanted(Decoder decoder) except -1
cpdef int note_skipped(Decoder decoder, int64_t number, Py_ssize_t start) except -1
cdef int meet(Decoder decoder, int64_t number, Py_ssize_t start) except -1
@cython.locals(call=call_state.CallState, start=Py_ssize_t)
cpdef int enter(Decoder decoder) except -1
cdef object try_open_parts(Decoder decoder)
cdef int close_parts(Decoder decoder, end) except -1
cdef Decoder _second_decoder(Decoder decoder, data)
cdef tuple reader_at(graphs.Graph graph, data, Py_ssize_t start)
@cython.locals(reader=Decoder)
cdef object find(graphs.Graph graph, int64_t number)
cdef object require(graphs.Graph graph, int64_t number)
cdef object read_skipped(Decoder decoder, int64_t number, codec.Codec slot)
cpdef bint is_vector_next(Decoder decoder) except -1
