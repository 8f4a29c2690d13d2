from shapeshift cimport authoring
from shapeshift.json cimport markers, reading

cdef object _POOL, _recursion_limit
cdef Py_ssize_t _LEAST_DEPTH


@cython.locals(limit=Py_ssize_t)
cpdef Py_ssize_t deepest() except -1


cdef class Scan:
    cdef object standard, object_hook, pairs_hook, array_hook, parse_float, parse_int, parse_constant
    cdef bint strict


cdef class LenientDecoder(reading.JsonDecoder):
    cdef Scan hooks
    cdef dict names
    cdef bint in_hook

    @cython.final
    cdef int release(self) except -1
    @cython.final
    cdef object try_plain(self, Py_ssize_t start, bint allow_nan)
    @cython.final
    @cython.locals(value=object)
    cdef object scan(self, str text, Py_ssize_t start, Scan hooks)
    cdef int _begin_at(self, Py_ssize_t start, bint allow_nan) except -1
    cdef str _text(self, Py_ssize_t start, Py_ssize_t stop)
    cdef object _call(self, hook, argument)
    @cython.locals(paired=bint)
    cdef object _value(self)
    cdef object _any_name(self)
    cdef object _odd_string(self, Py_ssize_t start)
    @cython.locals(digits=str, whole=bint)
    cdef object _number(self)


@cython.locals(decoder=LenientDecoder)
cdef LenientDecoder _take_decoder()
cpdef object try_document(source)
