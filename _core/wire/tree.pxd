from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.wire cimport decoder, encoder

cdef dict _TOKENS


cdef class Node:
    cdef public object value
    cdef public tokens.Token token
    cdef public Py_ssize_t line, column, start, stop

    cpdef object read_as(self, tokens.Token token)


cdef class TreeDecoder(decoder.Decoder):
    cdef object parse, owner, children
    cdef bint is_text
    cdef list outer
    cdef dict skipped
    cdef readonly Node node

    @cython.locals(depth=Py_ssize_t, waiting=list)
    cpdef int skip(self) except -1

    cpdef int consume(self, tokens.Token token) except -1
    cdef int _stand_on(self, tuple documents) except -1
    cdef object _due(self)
    cdef bint _is_at_key(self) noexcept
    cdef object _name(self)
    cdef object _reading(self, tokens.Token token)
    cdef object _take_as(self, tokens.Token token, str expected)
    cdef object _number(self, str expected, int64_t kinds)
    cdef int _pass(self) except -1
    cdef bint _try_open(self, tokens.Token token) except -1
    cdef bint _try_close(self, tokens.Token opener) except -1


cdef tokens.Token _token_of(item) except? tokens.Token.END_DOCUMENT
cdef object _read_as(item, tokens.Token token)


cdef class TreeEncoder(encoder.Encoder):
    cdef object render
    cdef list outer
    cdef readonly list children
    cdef readonly bint is_text, is_probe

    cpdef int add(self, value) except -1
    cdef int _forget(self) except -1
    cdef int _close(self, container) except -1
