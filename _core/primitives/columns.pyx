"""The memory of Arrow's arrays. columns.py is the twin, and documents the interface."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.unicode cimport PyUnicode_DecodeUTF8


cdef class ColumnBuffer(Writer):
    def __init__(self):
        self.max_string_length = PY_SSIZE_T_MAX
        self.enough = PY_SSIZE_T_MAX

    cdef bint try_count_span(self, int cell, Reader source) except -1:
        return False

    cdef bytes take_as_bits(self):
        cdef Py_ssize_t at, count = self.written_size()
        cdef bytes packed = PyBytes_FromStringAndSize(NULL, (count + 7) >> 3)
        cdef ss_byte *to = <ss_byte *>PyBytes_AS_STRING(packed)
        memset(to, 0, (count + 7) >> 3)
        for at in range(count):
            to[at >> 3] |= (self.start[at] & 1) << (at & 7)
        self.cursor = self.start
        return packed

    cdef bytes take_as_validity(self, Py_ssize_t length):
        cdef Py_ssize_t at, index
        cdef bytes packed = PyBytes_FromStringAndSize(NULL, (length + 7) >> 3)
        cdef ss_byte *to = <ss_byte *>PyBytes_AS_STRING(packed)
        memset(to, 0xFF, (length + 7) >> 3)
        for at in range(self.written_size() >> 3):
            index = self.integer_at(at, 8)
            if 0 <= index < length:
                to[index >> 3] &= ~(1 << (index & 7))
        self.cursor = self.start
        return packed


@cython.final
cdef class CellTable:
    def __cinit__(self, list cells not None, list targets not None):
        self.cells, self.targets = bytes(cells), tuple([<ColumnBuffer?>target for target in targets])
        if len(cells) != len(targets) or None in targets:
            raise ValueError("each cell needs a buffer")


@cython.final
cdef class ArrayBuffer:
    def __cinit__(self, source):
        # An empty buffer may have no address.
        PyObject_GetBuffer(source if len(source) else b"", &self.view, PyBUF_SIMPLE)

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    cdef int fail_outside(self) except -1:
        raise IndexError("an array is longer than its buffer")

    cdef str text(self, int64_t start, int64_t stop):
        return PyUnicode_DecodeUTF8(<const char *>self.part(start, stop), stop - start, NULL)
