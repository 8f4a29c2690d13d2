from libc.stdint cimport uint64_t

from shapeshift._core.wire cimport decoder as decoding


cdef class Scanner(decoding.Decoder):
    cdef public uint64_t owed
    cdef public bint faulty
    cdef readonly Py_ssize_t resume_at

    cpdef int reset(self, decoder=*) except -1
    cpdef bint scan(self, bint final) except -1
    cpdef Py_ssize_t find_end(self, data, Py_ssize_t start, bint final) except -2
    @cython.locals(step=uint64_t)
    cpdef bint pay(self) except -1
