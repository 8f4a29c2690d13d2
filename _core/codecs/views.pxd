cdef class ViewCodec(adapters.WrapperCodec):
    cdef public object lack


@cython.final
cdef class Selector:
    cdef frozenset named
    cdef list indexes
    cdef object view_of, find_codec
    cdef Py_ssize_t last


cdef class SelectingCodec(adapters.WrapperCodec):
    cdef object accepted
    cdef Selector selector
