@cython.final
cdef class Named:
    cdef readonly dict values, given
    cdef dict cleared


cpdef Named of(coder)
cpdef object note(coder, value)
