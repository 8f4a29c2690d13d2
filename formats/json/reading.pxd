from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.json cimport lexer, markers


cdef class JsonDecoder(lexer.JsonLexer):
    @cython.locals(byte=int)
    cpdef authoring.Token next_token(self) except? authoring.Token.END_DOCUMENT

    cdef inline int _peek(self) except -2
    cdef inline bint _has_more(self, int closer) except -1
    cdef inline bint _reach_value(self) except -1
    cdef inline bint _reach_element(self) except -1
    cdef inline bint _reach_name(self) except -1
    cdef inline bint _try_open(self, int opener, int state) except -1
    cdef inline int _begin_value(self) except -2
    cdef inline object _name(self)
    cdef inline int _colon(self) except -1
    cdef inline object _scalar(self, int byte, int64_t kinds)
    @cython.locals(base=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t, items=list, byte=int, inner=int64_t)
    cdef list _array(self, int64_t kinds)
    @cython.locals(base=Py_ssize_t, step=Py_ssize_t, entries=dict, byte=int, inner=int64_t)
    cdef dict _object(self, int64_t kinds)
    cdef inline int _skip_string(self) except -1
    cdef inline int _skip_scalar(self, int byte) except -1
    @cython.locals(closer=int, byte=int)
    cdef int _skip_container(self, int opener) except -1
