from shapeshift._core.primitives.bounds cimport Bounds


@cython.final
@cython.freelist(4)
cdef class CallState:
    cdef readonly CallState trunk
    cdef public object context, outlet, faults, named, loans, open_values
    cdef public graphs.Graph graph
    cdef public int64_t defining
    cdef public dict nodes, taken
    cdef bint is_probing, is_rereading, is_first_look, rehearses_keys, has_lent_context
    cdef object lone_at, sketch
    cdef dict outcomes, key_parts, decisions, orders
    cdef bytes input
    cdef list owed

    cdef int forget_input(self) except -1
    cdef int forget_values(self) except -1
    cdef bint is_blank(self) noexcept
    cpdef object lend_context(self)
    cpdef int end(self) except -1
    cpdef CallState root(self)
    cpdef CallState branch(self)
    cpdef tuple checkpoint(self)
    @cython.locals(count=Py_ssize_t)
    cpdef int roll_back(self, tuple checkpoint) except -1
    cpdef Py_ssize_t count_owed(self) except -1
    cdef bint is_owed(self, instance) except -1
    cdef int owe(self, instance, bint is_paired) except -1
    @cython.locals(owed=list)
    cdef int pay(self, Py_ssize_t count, bint is_written) except -1


cdef CallState new_state(context, graphs.Graph graph)
cpdef CallState of(Bounds coder)
cpdef graphs.Graph graph_of(Bounds coder)
@cython.locals(call=CallState, decoder=decoding.Decoder, writer=Encoder)
cpdef tuple checkpoint(Bounds coder)
@cython.locals(call=CallState, decoder=decoding.Decoder, writer=Encoder)
cpdef int roll_back(Bounds coder, tuple checkpoint) except -1
@cython.locals(call=CallState)
cpdef int forget_input(decoding.Decoder decoder) except -1
cdef bint is_defining(decoding.Decoder decoder) except -1
@cython.locals(call=CallState, number=int64_t)
cdef object define(decoding.Decoder decoder, blank)
@cython.locals(call=CallState, number=int64_t)
cpdef int64_t define_nothing(decoding.Decoder decoder) except -1
cdef object as_key(decoding.Decoder decoder, value)
