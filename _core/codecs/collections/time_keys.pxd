cdef class TimeKeyCodec(adapters.WrapperCodec):
    cdef readonly object cls
