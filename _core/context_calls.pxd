from shapeshift._core.call cimport graph as graphs


cdef class Call:
    cdef readonly object given, serializer, context_class
    cdef object own_limits
    cdef readonly contexts.Context context
    cdef readonly graphs.Graph graph
    cdef readonly call_state.CallState state
    cdef readonly bint has_own_context
    cdef public bint is_plain

    cpdef coding.Codec codec(self, declared)
    cpdef int prepare_graph(self) except -1
    cpdef tuple begin_reading(self)
    cpdef int end_reading(self, tuple begun, bint is_read) except -1
    cpdef tuple begin_writing(self, root)
    cpdef int end_writing(self, tuple begun, root, bint is_written) except -1
    cpdef int try_reading(self, Encoder encoder, data, declared, bint stands_alone) except -1
    cpdef object serialize(self, value, declared, outlet=*, loans=*)
    cpdef object deserialize(self, data, declared)
    cdef int _set_up(self, serializer, context, context_class) except -1
    cdef int _take(self, context) except -1
    cdef bint _try_clear(self) except -1
    cdef int _release(self, tuple begun, bint is_done) except -1
    cdef object _serialize(self, coding.Codec codec, value, declared, outlet, loans)
    cdef object _read(self, Decoder decoder, coding.Codec codec, data)


cdef bint _has_settings(contexts.Context context) noexcept
cdef pools.Pool _pool_of(engine.Engine serializer, context)
cdef Call _call_for(serializer, context, context_class)
cpdef object serialize(serializer, context, context_class, value, declared)
cpdef object deserialize(serializer, context, context_class, data, declared)
