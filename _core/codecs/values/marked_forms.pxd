cdef class NumberTextCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object cls, fit


cdef class ZonedCodec(adapters.WrapperCodec):
    cdef object cls
    cdef bint insists, keeps
    cdef dict suffixes


cdef str _with_zone(str text, str suffix)
