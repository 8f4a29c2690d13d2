# The C types of grammar.py. Each override is declared as its base class declares it.

cimport cython
from libc.stdint cimport int64_t

from shapeshift cimport authoring

cdef int INTEGER, LIST, DICTIONARY, END, COLON, MINUS, ZERO, NINE, MOST_DIGITS

cdef bint is_digit(int byte) noexcept
cdef bint is_utf8(bytes data) except -1


cdef class BencodeEncoder(authoring.Encoder):
    cpdef int write_null(self) except -1
    cpdef int write_bool(self, bint value) except -1
    cpdef int write_float(self, double value) except -1
    cpdef int write_int(self, value) except -1
    cpdef int write_string(self, str value) except -1
    cpdef int write_name(self, str name) except -1
    @cython.locals(size=Py_ssize_t)
    cpdef int write_binary(self, data) except -1
    cpdef int write_start_map(self, Py_ssize_t count) except -1
    cpdef int write_end_map(self) except -1
    cpdef int write_start_vector(self, Py_ssize_t count) except -1
    cpdef int write_end_vector(self) except -1
    cpdef bint try_write_digits_as_number(self, str digits) except -1
    cpdef object encode_name(self, str name)
    cdef bint try_write_scalar(self, value, int64_t kinds) except -1
    @cython.locals(items=list)
    cdef bint try_write_container(self, value, int64_t kinds) except -1

    @cython.final
    cdef inline bint try_put(self, value, int64_t kinds) except -1
    @cython.final
    cdef inline int put_integer(self, value) except -1
    @cython.final
    cdef inline int put_text(self, text) except -1
    @cython.final
    cdef inline int open(self, int marker) except -1
    @cython.final
    cdef inline int close(self) except -1


cdef class BencodeDecoder(authoring.Decoder):
    cpdef authoring.Token next_token(self) except? authoring.Token.END_DOCUMENT
    cpdef bint try_read_null(self) except -1
    cpdef bint try_read_start_map(self) except -1
    cpdef bint try_read_end_map(self) except -1
    cpdef bint try_read_start_vector(self) except -1
    cpdef bint try_read_end_vector(self) except -1
    cpdef object read_name(self)
    cpdef object read_bool(self)
    cpdef object read_int(self)
    cpdef object read_float(self)
    cpdef object read_dynamic_number(self)
    cpdef object read_string(self)
    cpdef object read_binary(self)
    cdef object read_plain(self, int64_t kinds)
    cdef bint try_read_member(self, authoring.NameTable table, Py_ssize_t index) except -1
    cpdef int skip_key(self) except -1
    cpdef int skip(self) except -1

    @cython.final
    cdef inline bint is_name_due(self) noexcept
    @cython.final
    cdef inline bint is_string_due(self) noexcept
    @cython.final
    cdef bint is_text_next(self) except -1
    @cython.final
    @cython.locals(start=Py_ssize_t, number=int64_t)
    cdef inline object integer(self)
    @cython.final
    cdef inline bint try_open(self, int marker) except -1
    @cython.final
    cdef inline bint try_close(self) noexcept
    @cython.final
    cdef inline int64_t take_length(self) except -1
    @cython.final
    cdef inline int64_t take_integer(self) except? -1
    @cython.final
    @cython.locals(start=Py_ssize_t, at=Py_ssize_t, number=int64_t, byte=int)
    cdef inline int64_t take_digits(self, int closer) except -1


cdef class BencodeScanner(authoring.Scanner):
    cdef int64_t nesting, length
    cdef int within
    cdef bint has_begun

    cpdef int reset(self, decoder=*) except -1
    cpdef bint scan(self, bint final) except -1
    @cython.final
    cdef inline bint try_pass(self, int byte) noexcept
