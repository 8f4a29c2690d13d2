cimport cython
from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.msgpack cimport fixed_point, markers


cdef class MsgPackEncoder(authoring.Encoder):
    cdef readonly bint own_extensions

    cpdef int write_null(self) except -1
    cpdef int write_bool(self, bint value) except -1
    cpdef int write_int(self, value) except -1
    cpdef int write_float(self, double value) except -1
    cpdef int write_float32(self, double value) except -1
    cpdef int write_string(self, str value) except -1
    @cython.locals(size=Py_ssize_t)
    cpdef int write_binary(self, data) except -1
    cpdef int write_start_map(self, Py_ssize_t count) except -1
    cpdef int write_name(self, str name) except -1
    cpdef int write_end_map(self) except -1
    cpdef int write_start_vector(self, Py_ssize_t count) except -1
    cpdef int write_end_vector(self) except -1
    cpdef int write_digits(self, str digits) except -1
    cpdef bint try_write_digits_as_number(self, str digits) except -1
    cpdef int write_dynamic_number(self, number) except -1
    cpdef bint try_write_extension(self, extension) except -1
    cpdef int write_reference(self, int64_t number) except -1
    cpdef object begin_definition(self, int64_t number)
    cpdef int end_definition(self, begun) except -1
    @cython.final
    @cython.locals(size_class=int)
    cdef int _id(self, int code, int64_t number) except -1
    cpdef object encode_name(self, str name)
    cdef bint try_write_scalar(self, value, int64_t kinds) except -1
    cdef bint try_write_container(self, value, int64_t kinds) except -1

    @cython.final
    cdef inline bint _container(self, value, int64_t kinds) except -1
    @cython.final
    @cython.locals(count=Py_ssize_t, index=Py_ssize_t, busy=bint)
    cdef bint _items(self, list items, int64_t kinds) except -1
    @cython.final
    @cython.locals(left=Py_ssize_t, busy=bint)
    cdef bint _entries(self, dict entries, int64_t kinds) except -1
    @cython.final
    cdef inline bint _scalar(self, value, int64_t kinds) except -1

    @cython.locals(size=Py_ssize_t)
    cpdef int write_extension(self, int code, bytes payload) except -1

    @cython.final
    @cython.locals(value=int64_t)
    cdef inline int _int(self, number) except -1
    cdef int write_wide_int(self, number) except -1
    @cython.final
    @cython.locals(size=Py_ssize_t)
    cdef inline int _string(self, text) except -1
    @cython.final
    cdef inline int put_size(self, int marker16, Py_ssize_t size) except -1
    @cython.final
    cdef inline int _header(self, int fixed, int marker16, Py_ssize_t count) except -1
