from shapeshift._core.primitives cimport members

cdef class PositionalCodec(classes.ClassCodec):
    cdef tuple by_position
    cdef bint allows_longer, is_tuple, writes_all
    cdef readonly bint is_in_order

    cdef inline Py_ssize_t _index_at(self, Py_ssize_t position) except -2
