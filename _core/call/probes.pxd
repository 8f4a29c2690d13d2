@cython.final
cdef class Probes:
    cdef object make_encoder, make_decoder
    cdef pool.Pool encoders, decoders

    cdef tuple write(self, Encoder outer, Codec codec, value)
    cdef bytes try_write(self, Encoder outer, Codec codec, value)
    cdef object read(self, Encoder outer, data, read, tuple arguments)


cdef bytes comparable(data)
