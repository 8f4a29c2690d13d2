@cython.final
cdef class Waiting:
    cdef readonly object key


cdef class WaitingKeyCodec(adapters.WrapperCodec):
    pass


cdef bint _has_waiting(keys) except -1
cpdef object freeze(graphs.Graph graph, items, Py_ssize_t most_collisions)
cdef int put(Decoder decoder, target, base, items) except -1


cdef class HashedCodec(adapters.WrapperCodec):
    pass


cdef class SavedCollectionCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object base, plain, factories, names

    cdef object read_into(self, Decoder decoder, target)
