@cython.final
cdef class Rivals:
    cdef subclasses.Variant variant
    cdef object cls
    cdef public Rivals next
    cdef int forms
    cdef frozenset words
    cdef bint has_decimal, is_tagged, is_number

    cdef bint try_write(self, Encoder encoder, value) except -1


cpdef Rivals of_text(cls, subclasses.Variant variant, earlier, bint has_natives)
cpdef Rivals of_number(cls, subclasses.Variant variant, probes.Probes spare, Encoder encoder)
cpdef Rivals chained(list known)
