from shapeshift._core.wire cimport codec

cdef bint _is_multiple(number, unit) except -1


cdef class Checks:
    cdef object gt, ge, lt, le, multiple_of, pattern, search
    cdef bint has_lengths
    cdef Py_ssize_t min_length, max_length

    cpdef object fault(self, value)
    @cython.locals(length=Py_ssize_t)
    cdef object _fault(self, value)


cdef class ConstrainedCodec(codec.Codec):
    cdef codec.Codec inner
    cdef Checks checks
    cdef bint is_single

    cdef inline int _check(self, value) except -1


cdef class ValidatedCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object on_read, on_write


cdef class StrictCodec(codec.Codec):
    cdef codec.Codec inner


cdef class HandoverCodec(codec.Codec):
    cdef public codec.Codec typed
    cdef codec.Codec plain, writer
    cdef public bint falls_back, fallback_is_lenient


cdef class DerivedCodec(codec.Codec):
    cdef codec.Codec inner
