cdef class FragmentCodec(codec.Codec):
    cdef codec.Codec inner
    cdef tuple steps
    cdef object default_value


cpdef object follow(Decoder decoder, tuple steps)
cdef object _follow(Decoder decoder, tuple steps)
cdef object _step(Decoder decoder, step)
cdef int _finish_container(Decoder decoder, bint is_map) except -1


cdef class SkippingCodec(codec.Codec):
    pass
