from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.json cimport markers, reading, writing


cdef class ReferringDecoder(reading.JsonDecoder):
    @cython.locals(start=Py_ssize_t, number=int64_t)
    cdef int64_t _try_take_id(self, const char *name, Py_ssize_t size) except -1


cdef class ReferringEncoder(writing.JsonEncoder):
    cdef Py_ssize_t value_starts_at
    cdef list merged
