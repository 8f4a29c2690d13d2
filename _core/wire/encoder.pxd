from shapeshift._core.primitives.columns cimport ArrayBuffer
from shapeshift._core.primitives.numbers cimport NumberBuffer


cdef class Encoder(writer.Writer):
    cdef public bint native_keys, has_natives, spells_numbers
    cdef public Py_ssize_t conversions
    cdef Py_ssize_t wasted

    cpdef int begin(self) except -1
    cpdef object finish(self)
    cpdef int end(self) except -1

    cpdef int write_null(self) except -1
    cpdef int write_bool(self, bint value) except -1
    cpdef int write_int(self, value) except -1
    cpdef int write_float(self, double value) except -1
    cpdef int write_string(self, str value) except -1
    cpdef int write_binary(self, data) except -1
    cpdef int write_start_map(self, Py_ssize_t count) except -1
    cpdef int write_name(self, str name) except -1
    cpdef int write_end_map(self) except -1
    cpdef int write_start_vector(self, Py_ssize_t count) except -1
    cpdef int write_end_vector(self) except -1

    cpdef int write_end_ordered_map(self) except -1
    cpdef int write_float32(self, double value) except -1
    cdef int write_single(self, double value) except -1
    cdef Py_ssize_t write_numbers(self, NumberBuffer buffer, Py_ssize_t at, Py_ssize_t stop) except -1
    cpdef int write_digits(self, str digits) except -1
    cpdef bint try_write_digits_as_number(self, str digits) except -1
    cpdef int write_decimal_number(self, number) except -1
    cpdef int write_dynamic_number(self, number) except -1
    cpdef object encode_name(self, str name)
    cpdef bint try_write_native(self, value) except -1
    cpdef bint try_write_extension(self, extension) except -1
    cpdef int write_reference(self, int64_t number) except -1
    cpdef object begin_definition(self, int64_t number)
    cpdef int end_definition(self, begun) except -1
    cpdef object mark(self)
    cpdef int rewind(self, mark) except -1
    cdef int write_loaded_int(self) except -1
    cdef int write_loaded_int_as_string(self) except -1
    cdef int write_utf8(self, ArrayBuffer source, int64_t start, int64_t stop) except -1
    cdef int write_spelling(self) except -1
    cdef int write_spelling_as_name(self) except -1
    cdef bint try_write_scalar(self, value, int64_t kinds) except -1
    cdef Py_ssize_t write_scalar_members(self, MemberTable table, instance, Py_ssize_t index) except -1
    cdef Py_ssize_t write_scalar_items(self, MemberTable table, tuple items, Py_ssize_t index) except -1
    cdef Py_ssize_t begin_members(self, MemberTable table, instance) except -1
    cdef Py_ssize_t begin_items(self, MemberTable table, tuple items) except -1
    cdef bint try_write_container(self, value, int64_t kinds) except -1

    cdef inline int put_member_name(self, MemberTable table, Py_ssize_t index) except -1
    @cython.final
    cdef bint try_write_plain(self, value, int64_t kinds) except -1
