cdef bint _is_flat(dtype) except -1
