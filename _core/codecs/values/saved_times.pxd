cdef class SavedTimeCodec(adapters.WrapperCodec):
    cdef object cls
    cdef int form
