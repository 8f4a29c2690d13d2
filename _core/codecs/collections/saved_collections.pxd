@cython.final
cdef class Waiting:
    cdef readonly object key


cdef class WaitingKeyCodec(adapters.WrapperCodec):
    pass


cdef bint _has_waiting(keys) except -1
cdef int put(Decoder decoder, target, base, items) except -1


cdef class HashedCodec(adapters.WrapperCodec):
    pass


cdef class SavedCollectionCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object base, plain, factories

    cdef object read_into(self, Decoder decoder, target)
