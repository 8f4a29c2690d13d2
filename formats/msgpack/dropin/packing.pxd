from shapeshift cimport authoring
from shapeshift.msgpack cimport markers, writing

cdef object _POOL
cdef Py_ssize_t _DEEPEST
cdef double _SURELY_SINGLE


cdef class BasePacker:
    cdef object _default, _errors, _collected
    cdef bint _single, _binary, _exact, _datetime, _plain_text

    @cython.locals(encoder=LenientEncoder)
    cdef object _run(self, int part, subject)


cdef BasePacker _DEFAULT


cdef class LenientEncoder(writing.MsgPackEncoder):
    cdef BasePacker options

    @cython.final
    cdef object bytes_of(self, int part, subject, BasePacker options)
    cdef inline int _value(self, value) except -1
    @cython.locals(text=str, size=Py_ssize_t)
    cdef inline bint _try_short_text(self, value) except -1
    cdef int _other(self, value, bint may_replace) except -1
    cdef bint _is(self, value, cls) except -1
    cdef bint _is_datetime(self, value) except -1
    cdef bint _try_standard(self, value) except -1
    cdef bint _try_extension(self, value) except -1
    cdef int _real(self, double value) except -1
    cdef int _text(self, text) except -1
    cdef int _data(self, data) except -1
    cdef int _encoded(self, data, Py_ssize_t size) except -1
    cdef inline int _check_depth(self, Py_ssize_t count) except -1
    @cython.locals(count=Py_ssize_t, index=Py_ssize_t)
    cdef int _array(self, list items) except -1
    @cython.locals(count=Py_ssize_t, left=Py_ssize_t)
    cdef int _dict(self, dict entries) except -1
    cdef int _pairs(self, list pairs) except -1
