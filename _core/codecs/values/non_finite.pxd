cdef class SpelledFloatCodec(codec.Codec):
    pass


cdef class NonFiniteCodec(codec.Codec):
    cdef Codec inner, spelled
    cdef bint reads_tags
