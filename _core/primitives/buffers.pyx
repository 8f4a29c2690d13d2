"""Passes over a whole input. buffers.py is the twin, and documents the interface.

A document is mostly ASCII even when its str is wide. CPython encodes it a character at a time, into a buffer of
the worst-case size. This takes ASCII in blocks, into a buffer that grows.
"""

from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF

from shapeshift._core.primitives.kernels cimport ss_byte, ss_count_line_feeds, ss_encode_text, ss_resize_bytes

from shapeshift._core import messages

cdef extern from "Python.h":
    PyObject *new_bytes "PyBytes_FromStringAndSize" (const char *source, Py_ssize_t size) except NULL
    ss_byte *bytes_data "(ss_byte *)PyBytes_AS_STRING" (PyObject *data)

cdef enum:
    CHUNK = 1024


def as_bytes(source):
    if isinstance(source, str):
        return as_utf8(source)
    try:
        view = memoryview(source)
    except TypeError:
        raise messages.not_a_buffer(source) from None
    return view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()


cdef bytes as_utf8(text):
    if type(text) is not str:
        return str.encode(text, "utf-8", "surrogatepass")
    cdef Py_ssize_t length = len(<str>text), start = 0, size = 0, count = min(length, <Py_ssize_t>CHUNK)
    cdef Py_ssize_t capacity = length + length // 4 + 3 * count
    cdef PyObject *encoded = new_bytes(NULL, capacity)
    cdef int surrogates = 0
    while count:
        if capacity - size < 4 * count:
            capacity += capacity // 2 + 4 * count
            ss_resize_bytes(&encoded, capacity)
        size += ss_encode_text(bytes_data(encoded) + size, text, start, count, &surrogates)
        start += count
        count = min(length - start, count)
    ss_resize_bytes(&encoded, size)
    result = <bytes>encoded
    Py_XDECREF(encoded)
    return result


def count_line_feeds(bytes data not None, Py_ssize_t size):
    return ss_count_line_feeds(data, min(max(size, 0), len(data)))
