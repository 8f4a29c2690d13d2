cdef class Engine:
    cdef dict _by_class, _by_alias, _by_address
    cdef pool.Pool _decoder_pool, _encoder_pool
    cdef pool.LastAnswer _last_read, _last_written
    cdef bint _needs_context, _can_refer

    cpdef codec.Codec _codec_for(self, declared)
    cdef codec.Codec _look_up(self, declared)
    cdef inline object _write(self, declared, value)
    cdef inline object _read(self, declared, codec.Codec part, data)
