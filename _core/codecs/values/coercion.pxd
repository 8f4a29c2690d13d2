cdef dict _WORDS


cdef bint is_number(str text) except -1
cdef object read_text_as(Decoder decoder, int64_t kinds)
cdef object text_as(Decoder decoder, str text, int64_t kinds)
cdef object read_scalar(Decoder decoder, int64_t kinds)


cdef class EmptyAsNoneCodec(adapters.WrapperCodec):
    cdef public bint applies


cdef class LoneValueCodec(adapters.WrapperCodec):
    cdef codec.Codec element
    cdef object cls, maxlen
