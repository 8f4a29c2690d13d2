cpdef bint is_flat(dtype) except -1
