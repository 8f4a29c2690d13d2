from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.json cimport markers

cdef tuple _ESCAPES


cdef class JsonEncoder(authoring.Encoder):
    cdef readonly bint allow_nan
    cdef public bint nan_as_null
    cdef public object indenter
    cdef Py_ssize_t settled_depth

    @cython.locals(busy=bint, kinds=int64_t)
    cdef inline Py_ssize_t _members(self, authoring.MemberTable table, instance, Py_ssize_t index) except -1
    @cython.locals(busy=bint)
    cdef inline Py_ssize_t _row(self, authoring.MemberTable table, tuple items, Py_ssize_t index) except -1

    cdef inline bint _try_empty(self, list items) except -1
    cdef inline bint _plain_member(self, value, int64_t kinds) except -1
    cdef inline bint _container(self, value, int64_t kinds) except -1
    @cython.locals(count=Py_ssize_t, index=Py_ssize_t, busy=bint)
    cdef bint _items(self, list items, int64_t kinds) except -1
    @cython.locals(left=Py_ssize_t, busy=bint)
    cdef bint _entries(self, dict entries, int64_t kinds) except -1
    cdef inline bint _scalar(self, value, int64_t kinds) except -1

    cdef inline int _end_with(self, const char *closer) except -1
    cdef inline int _bool(self, bint value) except -1
    cdef inline int _int(self, value) except -1
    cdef inline int _float(self, double value) except -1
    cdef int _non_finite(self, double value) except -1
    cdef int _literal(self, text) except -1
