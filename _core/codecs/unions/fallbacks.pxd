cdef class FallbackAnyCodec(tagged_any.TaggingAnyCodec):
    cdef object fallback
    cdef bint refuses_nan
    cdef dict risks
    cdef int all_scalars
