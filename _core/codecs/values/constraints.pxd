cdef bint _is_multiple(number, unit) except -1


cdef class Checks:
    cdef object gt, ge, lt, le, multiple_of, pattern, search, tz
    cdef bint has_lengths
    cdef Py_ssize_t min_length, max_length

    cpdef object fault(self, value)


cdef class ConstrainedCodec(adapters.WrapperCodec):
    cdef readonly Checks checks
    cdef bint is_single

    cdef inline int _check(self, value) except -1


cdef class ValidatedCodec(adapters.WrapperCodec):
    cdef object on_read, on_write


cdef class StrictCodec(adapters.WrapperCodec):
    pass


cdef class DerivedCodec(adapters.WrapperCodec):
    pass
