from libc.stdint cimport int64_t, uint64_t

from shapeshift cimport authoring
from shapeshift.msgpack cimport fixed_point, markers


cdef class MsgPackDecoder(authoring.FusedDecoder):
    cdef readonly bint own_extensions

    @cython.locals(marker=int, code=int)
    cpdef authoring.Token next_token(self) except? authoring.Token.END_DOCUMENT
    @cython.locals(count=int64_t)
    cpdef bint try_read_start_map(self) except -1
    @cython.locals(count=int64_t)
    cpdef bint try_read_start_vector(self) except -1
    @cython.locals(number=int64_t)
    cdef int64_t _take_id(self) except -1

    @cython.locals(marker=int, code=int)
    cpdef int peek_extension(self) except -129
    cpdef bytes read_extension(self)
    cdef object extension_value(self, int64_t kinds)

    cdef inline bint _try_span(self) except -1
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t)
    cdef Py_ssize_t fill_scalars(self, authoring.MemberTable table, Py_ssize_t base, Py_ssize_t expected) except -1
    @cython.locals(kinds=int64_t, busy=bint)
    cdef Py_ssize_t push_scalars(self, authoring.MemberTable table, Py_ssize_t index, Py_ssize_t stop) except -1
    @cython.locals(index=Py_ssize_t)
    cdef inline Py_ssize_t _next_member(self, authoring.NameTable table, Py_ssize_t expected) except -1
    cdef inline int _begin_value(self) except -2
    cdef inline uint64_t _take_length(self, int size_class) except? 0xFFFFFFFFFFFFFFFF
    cdef inline int64_t _take_array_header(self, int marker) except -1
    cdef inline int64_t _take_map_header(self, int marker) except -1
    cdef inline int64_t _take_string_header(self, int marker) except -1
    cdef int64_t _take_binary_header(self) except -1
    @cython.final
    @cython.locals(size=int64_t)
    cdef int64_t take_extension_header(self) except -1
    cdef inline object _scalar(self, int marker, int64_t kinds)
    @cython.locals(value=int64_t)
    cdef inline object _integer(self, int marker, int64_t kinds)
    cdef object _rare_scalar(self, int marker, int64_t kinds)
    @cython.locals(base=Py_ssize_t, index=int64_t, count=int64_t, step=int64_t, items=list, inner=int64_t)
    cdef list _array(self, int marker, int64_t kinds)
    @cython.locals(base=Py_ssize_t, left=int64_t, step=Py_ssize_t, entries=dict, census=dict, inner=int64_t)
    cdef dict _map(self, int marker, int64_t kinds)
    cdef object _other_key(self, int64_t kinds)
    @cython.locals(marker=int, inner=int64_t)
    cdef Py_ssize_t _skip_values(self, Py_ssize_t at, int64_t count) except -1
    @cython.locals(marker=int)
    cdef int64_t _skip_rare_value(self, Py_ssize_t at) except -2
    cdef inline int _arrive_at(self, Py_ssize_t at) except -1
    cdef inline bint _try_copy(self, int cell, authoring.ColumnBuffer target) except -1
    cdef inline bint _try_copy_text(self, int marker, authoring.ColumnBuffer target) except -1
    cdef inline bint _try_copy_instant(self, int marker, authoring.ColumnBuffer target) except -1
    cdef inline bint _try_copy_number(self, int marker, int cell, authoring.ColumnBuffer target) except -1


cdef bint _is_array(int marker) noexcept
cdef bint _is_map(int marker) noexcept
cdef bint _is_string(int marker) noexcept
