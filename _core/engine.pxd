cdef class Engine:
    cdef dict _by_class, _by_alias, _by_address
    cdef pool.Pool _decoder_pool, _encoder_pool, _own_calls, _given_calls
    cdef pool.LastAnswer _last_read, _last_written, _last_in_call
    cdef bint _needs_context, _can_refer, _keeps_references, _allows_cycles
    cdef readonly pool.Pool _call_decoder_pool, _call_encoder_pool
    cdef tuple _with_context

    cpdef codec.Codec _codec_for(self, declared)
    cdef tuple _call_parts(self)
    cdef codec.Codec _look_up(self, declared)
    cdef inline object _write(self, declared, value)
    cdef inline object _read(self, declared, codec.Codec part, data)
