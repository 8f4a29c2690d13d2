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
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t)
    cdef Py_ssize_t fill_scalars(self, authoring.MemberTable table, Py_ssize_t base, Py_ssize_t expected) except -1
    @cython.locals(kinds=int64_t, busy=bint)
    cdef Py_ssize_t push_scalars(self, authoring.MemberTable table, Py_ssize_t index, Py_ssize_t stop) except -1
    @cython.locals(index=Py_ssize_t)
    cdef inline Py_ssize_t _next_member(self, authoring.NameTable table, Py_ssize_t expected) except -1
    cdef inline bint _try_copy(self, int cell, authoring.ColumnBuffer target) except -1
    cdef inline int _begin_value(self) except -2
    cdef inline object _name(self)
    cdef inline int _colon(self) except -1
    cdef inline object _scalar(self, int byte, int64_t kinds)
    @cython.locals(base=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t, items=list, byte=int, inner=int64_t)
    cdef list _array(self, int64_t kinds)
    @cython.locals(base=Py_ssize_t, step=Py_ssize_t, entries=dict, byte=int, inner=int64_t)
    cdef dict _object(self, int64_t kinds)
    cdef int _skip_scalar(self, int byte) except -1
    cdef inline Py_ssize_t _past_filler(self, Py_ssize_t at) except -1
    cdef inline Py_ssize_t _past_string(self, Py_ssize_t at) except -1
    cdef Py_ssize_t _past_string_rest(self, Py_ssize_t at) except -1
    cdef inline Py_ssize_t _past_other_scalar(self, Py_ssize_t at, int byte) except -1
    @cython.locals(closer=int, byte=int)
    cdef Py_ssize_t _past_container(self, Py_ssize_t at, int opener) except -1
