cdef class FallbackAnyCodec(tagged_any.TaggingAnyCodec):
    cdef object fallback
    cdef bint refuses_nan, has_plain_dicts
    cdef dict risks
    cdef int all_scalars
    cdef maps.DictCodec by_name

    @cython.locals(number=double)
    cdef inline bint _try_write_sound(self, Encoder encoder, value) except -1
