from libc.stdint cimport int64_t, uint64_t

from shapeshift cimport authoring
from shapeshift.ubjson cimport markers

cdef int integer_size(int marker) noexcept
cdef int body_size(int marker) noexcept
cdef bint is_value(int marker) noexcept
cdef bint is_name_due(int64_t due, int64_t state) noexcept
cdef uint64_t _block_size(uint64_t count, uint64_t size) noexcept


cdef class UbjsonDecoder(authoring.FusedDecoder):
    cdef object parse_decimal
    cdef int64_t bodiless_left
    cdef set bodiless_places

    @cython.locals(element=int)
    cpdef object try_read_packed_vector(self)

    cpdef object try_read_char(self)

    cdef inline int _peek_past_no_ops(self) noexcept
    cdef inline int _take_marker(self) except -1
    cdef inline int _peek_marker(self) noexcept
    cdef inline int _begin_value(self) except -1
    cdef inline bint _try_begin(self, int marker) except -1
    cdef inline bint _try_close(self, int closer) except -1
    cdef object _unexpected(self, int marker, str expected, Py_ssize_t offset)
    cdef object _refuse(self, int marker, int64_t kinds)

    cdef inline int64_t _take_integer(self, int marker) except? -0x7FFFFFFFFFFFFFFF
    cdef inline int64_t _take_length(self, int marker) except -1
    @cython.locals(header=int)
    cdef int _peek_array_type(self) except -1
    cdef inline int _take_type(self) except -1
    cdef inline int64_t _take_count(self) except -1
    cdef inline int64_t _take_object_count(self) except -1
    cdef inline int64_t _take_array_count(self, int element) except -1
    @cython.locals(place=object)
    cdef int64_t _allow_bodiless(self, int64_t count) except -1
    cdef int64_t _take_binary_header(self) except -1

    cdef inline object _value(self, int marker, int64_t kinds)
    cdef object _rare_value(self, int marker, int64_t kinds)
    cdef str _take_char(self)
    cdef object _take_digits(self)
    @cython.locals(base=Py_ssize_t, index=int64_t, step=int64_t, items=list, inner=int64_t, marker=int)
    cdef object _array(self, int64_t kinds)
    @cython.locals(base=Py_ssize_t, left=int64_t, step=Py_ssize_t, entries=dict)
    cdef dict _object(self, int64_t inner)

    cdef inline int _skip_body(self, int marker) except -1
    @cython.locals(left=int64_t, marker=int)
    cdef int _skip_array(self) except -1
    @cython.locals(left=int64_t)
    cdef int _skip_object(self) except -1
