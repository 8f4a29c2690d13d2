"""Numbers that are not Python objects yet. numbers.py is the twin, and documents the interface."""

from cpython.buffer cimport PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from cpython.conversion cimport PyOS_string_to_double

from shapeshift._core.primitives.kernels cimport SS_NUMBER_ROOM, ss_byte, ss_format_single


cpdef double shortest_single(double value) except? -1:
    cdef ss_byte text[SS_NUMBER_ROOM]
    if value - value != 0:
        return value
    ss_format_single(text, <float>value)[0] = 0
    return PyOS_string_to_double(<char *>text, NULL, NULL)


cdef class NumberBuffer:
    def __cinit__(self, source, bint is_float):
        self.is_float = is_float
        PyObject_GetBuffer(source, &self.view, PyBUF_ND)
        self.width = self.view.itemsize
        self.count = self.view.len // max(self.width, 1)

    def __dealloc__(self):
        PyBuffer_Release(&self.view)
