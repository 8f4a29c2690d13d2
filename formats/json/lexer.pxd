from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.json cimport markers

cdef bytes _ESCAPED


cdef class JsonLexer(authoring.FusedDecoder):
    cdef readonly bint allow_comments, allow_trailing_commas, allow_nan
    cdef public bint nan_as_null

    @cython.final
    cdef object unexpected(self, str expected)
    @cython.final
    cdef object faulty_word(self)
    @cython.final
    @cython.locals(start=Py_ssize_t)
    cdef int peek_past_comments(self) except -2
    cdef int _step_over_comment_text(self, int closer) except -1
    @cython.final
    cdef str take_escaped_string(self)
    @cython.final
    cdef int step_over_string_rest(self) except -1
    @cython.locals(start=Py_ssize_t, code=int, low=int, byte=int)
    cdef int _take_escape(self) except -1
    @cython.locals(code=int, byte=int, digit=int)
    cdef int _take_hex(self, Py_ssize_t start) except -1
    @cython.final
    cdef object take_unusual_number(self, int64_t kinds)
    @cython.final
    cdef str take_digits(self)
    @cython.final
    cdef object try_take_non_finite(self)
