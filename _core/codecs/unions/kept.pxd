cdef class KeepingCodec(subclasses.TaggingCodec):
    cdef Codec inner
    cdef object usual, check
    cdef set unchecked


cdef class KeptKeysCodec(adapters.WrapperCodec):
    cdef Codec pairs
    cdef object usual


cdef bint _try_open_at(Decoder decoder, key) except -1
