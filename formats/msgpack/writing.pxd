from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.msgpack cimport fixed_point, markers


cdef class MsgPackEncoder(authoring.Encoder):
    cdef readonly bint own_extensions

    @cython.locals(size=Py_ssize_t)
    cpdef int write_binary(self, data) except -1
    @cython.locals(size_class=int)
    cdef int _id(self, int code, int64_t number) except -1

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

    @cython.locals(size=Py_ssize_t)
    cpdef int write_extension(self, int code, bytes payload) except -1

    @cython.locals(value=int64_t, size_class=int)
    cdef inline int _int(self, number) except -1
    cdef int write_wide_int(self, number) except -1
    @cython.locals(size=Py_ssize_t)
    cdef inline int _string(self, text) except -1
    cdef inline int put_size(self, int marker16, Py_ssize_t size) except -1
    cdef inline int _header(self, int fixed, int marker16, Py_ssize_t count) except -1
    cdef inline int _string_header(self, Py_ssize_t size) except -1
