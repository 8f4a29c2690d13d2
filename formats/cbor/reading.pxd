from libc.stdint cimport int64_t, uint64_t

from shapeshift cimport authoring
from shapeshift.cbor cimport floats, markers

cdef bint is_malformed(int head) noexcept


cdef class CborDecoder(authoring.FusedDecoder):
    cdef object payloads
    cdef uint64_t own_values

    @cython.locals(major=int)
    cpdef authoring.Token next_token(self) except? authoring.Token.END_DOCUMENT
    cpdef int peek_tag(self) except -2

    cdef inline int _peek_value(self) except -3
    cdef inline int _peek_key(self) except -3
    cdef int _peek_past_labels(self) except -3
    cdef inline int _begin_value(self) except -3
    cdef inline bint _is_name_due(self) noexcept
    cdef inline void _begin_entry(self, int values) noexcept
    cdef inline bint _try_take_break(self) except -1
    @cython.locals(info=int)
    cdef inline uint64_t _take_argument(self, int head) except? 0xFFFFFFFFFFFFFFFF
    cdef inline int64_t _take_count(self, int head, int least_size) except -1
    cdef uint64_t _take_chunk_size(self, int major) except? 0xFFFFFFFFFFFFFFFF
    cdef inline uint64_t _take_simple(self, int head) except? 0xFFFFFFFFFFFFFFFF
    cdef object _malformed(self)

    @cython.locals(major=int)
    cdef inline object _value(self, int head, int64_t kinds)
    @cython.locals(wide=object, value=int64_t)
    cdef inline object _integer(self, int head, int64_t kinds)
    @cython.locals(major=int)
    cdef object _rare_value(self, int head, int64_t kinds)
    cdef inline object _key(self, int head)
    @cython.locals(characters=Py_ssize_t, joined=object)
    cdef object _string(self, int head)
    @cython.locals(base=Py_ssize_t, index=int64_t, step=int64_t, items=list)
    cdef list _array(self, int head, int64_t inner)
    @cython.locals(base=Py_ssize_t, left=int64_t, step=Py_ssize_t, entries=dict, census=dict)
    cdef dict _map(self, int head, int64_t kinds)
    cdef object _other_key(self, int head, int64_t kinds)

    cdef object _tagged(self, int head, int64_t kinds)
    cdef object _scalar_content(self)
    @cython.locals(size=object)
    cdef object _big_integer(self, int tag)
    @cython.locals(count=int64_t)
    cdef str _decimal_digits(self)
    @cython.locals(count=int64_t)
    cdef int _open_tagged_vector(self, int tag) except -1
    @cython.locals(census=dict)
    cpdef object as_set(self, list items)
    cdef object _take_typed_count(self, uint64_t size)
    cdef object _typed_element(self, int64_t kinds)

    @cython.locals(major=int)
    cdef inline int _skip_value(self) except -1
    @cython.locals(left=int64_t)
    cdef int _skip_container(self, int head) except -1
