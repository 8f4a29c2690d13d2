cdef class PlainEncoder(tree_encoder.TreeEncoder):
    cdef bint allow_nan, nan_as_null
    cdef public bint stays_inside

    cdef inline bint _try_push(self, value, int64_t kinds) except -1
    cdef inline int _add_whole(self, container) except -1
