cdef class KeepingCodec(subclasses.TaggingCodec):
    cdef Codec inner
    cdef object usual, check
    cdef set unchecked
