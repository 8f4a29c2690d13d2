from shapeshift cimport authoring
from shapeshift.json cimport markers, writing
from shapeshift.json.dropin cimport loading

cdef object _POOL, _FROZEN_DICT
cdef tuple _ESCAPES
cdef Py_ssize_t _UNWATCHED_DEPTH


cdef class Style:
    cdef object settings
    cdef bint skip_keys, ensure_ascii, check_circular, allow_nan, sort_keys, has_default, indented, like_python, usual
    cdef bytes comma, colon, unit
    # 1 for the bare mark, 2 for the mark and a space, and 0 for anything else.
    cdef int comma_width, colon_width


cdef bint _is_usual(text) except -1
cdef int _hexadecimal(int digit) noexcept


cdef class LenientEncoder(writing.JsonEncoder):
    cdef Style style
    cdef list path
    cdef Py_ssize_t level, watched_from
    cdef bint in_hook

    @cython.final
    @cython.locals(text=str)
    cdef str text_of(self, value, Style style)
    cdef inline int _value(self, value) except -1
    cdef int _other(self, value) except -1
    cdef int _mapping(self, value, size) except -1
    cdef inline int _begin_hook(self, value) except -1
    cdef int _replaced(self, value) except -1
    cdef bint _is(self, value, cls) except -1
    @cython.locals(index=Py_ssize_t)
    cdef int _array(self, owner, list items) except -1
    @cython.locals(begun=bint)
    cdef int _dict(self, dict entries) except -1
    @cython.locals(begun=bint)
    cdef int _pairs(self, owner, list pairs) except -1
    cdef inline bint _entry(self, key, item, bint begun) except -1
    cdef object _key_text(self, key)
    @cython.locals(depth=Py_ssize_t)
    cdef int _refuse_cycle(self, value) except -1
    cdef inline int _descend(self, value) except -1
    cdef inline int _open(self, owner, int opener) except -1
    cdef inline int _separate(self) except -1
    cdef inline int _close(self, int closer) except -1
    cdef int _break_line(self) except -1
    cdef inline int _any_float(self, owner, double value) except -1
    cdef object _standard_text(self, value)
    cdef inline int _string(self, str text, int then) except -1
    @cython.locals(character=Py_UCS4, code=int, escape=bytes)
    cdef int _wide_string(self, str text, int then) except -1
    @cython.locals(high=int, low=int)
    cdef inline int _code_unit(self, int code) except -1


@cython.locals(encoder=LenientEncoder)
cpdef str text_in_style(value, Style style)
@cython.locals(style=Style)
cpdef object chunks(settings, value, bint streamed)
