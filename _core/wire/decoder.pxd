from shapeshift._core.primitives.columns cimport CellTable, ColumnBuffer

ctypedef (Py_ssize_t, Py_ssize_t, Py_ssize_t) LengthLimits

cdef Py_ssize_t _UNLIMITED


cdef class Decoder(reader.Reader):
    cdef public bint reads_several, has_natives, strict
    cdef readonly Py_ssize_t looked_over
    cdef public Py_ssize_t lenient_refusals
    cdef public int64_t origin
    cdef dict ends
    cdef Py_ssize_t expected

    cpdef int begin(self, source) except -1
    cpdef int end(self) except -1

    cpdef tokens.Token next_token(self) except? tokens.Token.END_DOCUMENT
    cpdef bint try_read_null(self) except -1
    cpdef bint try_read_start_map(self) except -1
    cpdef bint try_read_end_map(self) except -1
    cpdef bint try_read_start_vector(self) except -1
    cpdef bint try_read_end_vector(self) except -1
    cpdef object read_name(self)
    cpdef object read_bool(self)
    cpdef object read_int(self)
    cpdef object read_float(self)
    cpdef object read_string(self)
    cpdef object read_binary(self)
    cpdef object read_dynamic_number(self)

    cpdef object count_left(self)
    cpdef bint try_begin_native_key(self) except -1
    cpdef object read_binary_view(self)
    cpdef object read_digits(self)
    cdef object pass_key(self)
    cpdef int skip_key(self) except -1
    cpdef int skip(self) except -1
    cdef object take_binary_view(self, uint64_t size)
    cpdef object read_any(self)
    cpdef object mark(self)
    cpdef int rewind(self, mark) except -1
    cpdef int advance_to(self, mark) except -1
    cpdef int visit(self, mark) except -1
    cpdef object place(self)
    cpdef object try_read_native(self, cls)
    cpdef bint may_pass_unknown(self) except -1
    cpdef object try_read_packed_vector(self)
    cpdef object try_read_extension(self)
    cpdef object vector_maker(self)
    cpdef int64_t try_read_reference(self) except -1
    cpdef int64_t try_begin_definition(self) except -1
    cpdef int end_definition(self) except -1
    cdef bint try_read_member(self, NameTable table, Py_ssize_t index) except -1
    cdef Py_ssize_t next_member(self, NameTable table, Py_ssize_t expected) except -1
    cdef Py_ssize_t fill_scalars(self, MemberTable table, Py_ssize_t base, Py_ssize_t expected) except -1
    cdef Py_ssize_t push_scalars(self, MemberTable table, Py_ssize_t index, Py_ssize_t stop) except -1
    cdef bint try_read_span(self) except -1
    cdef bint try_load_int(self) except -1
    cdef bint try_copy(self, int cell, ColumnBuffer target) except -1
    cdef bint copy_elements(self, int cell, ColumnBuffer target) except -1
    cdef Py_ssize_t copy_members(self, NameTable table, CellTable cells, Py_ssize_t expected) except -1
    cdef Py_ssize_t try_open_at_tag(self, NameTable name, NameTable tags) except -1
    cdef Py_ssize_t look_for_tag(self, NameTable name, NameTable tags) except -1
    cdef object read_plain(self, int64_t kinds)

    cpdef int read_null(self) except -1
    cpdef object read_start_map(self)
    cpdef int read_end_map(self) except -1
    cpdef object read_start_vector(self)
    cpdef int read_end_vector(self) except -1
    cpdef int visit_position(self, Py_ssize_t position) except -1
    cdef int _stand_at(self, Py_ssize_t position, int64_t due, int64_t state) except -1
    cpdef object read_unlimited_string(self)
    cpdef LengthLimits lift_length_limits(self) noexcept
    cpdef int restore_length_limits(self, LengthLimits limits) except -1
    cpdef int read_end_document(self) except -1
    cpdef object mismatch(self, str expected)
    cdef int skip_definitions(self, note) except -1

    cdef object _read_scalar(self, int64_t kinds)
    cdef list _read_vector(self, int64_t kinds)
    @cython.locals(entries=dict)
    cdef dict _read_map(self, int64_t kinds)
    cpdef object read_any_key(self)
    cpdef dict count_hash(self, key, dict census)
    cpdef bint allows_lenient(self) except -1
    cpdef object convert_number(self, str digits, int64_t kinds)
    @cython.final
    @cython.locals(value=double)
    cdef object float_as(self, number, int64_t kinds)
    @cython.final
    cdef object integer_as(self, number, int64_t kinds)


cdef class FusedDecoder(Decoder):
    @cython.final
    cdef object refusal(self, int64_t kinds)
    cdef int pass_others(self, NameTable name) except -1
    cdef inline Py_ssize_t _find_tag(self, NameTable name, NameTable tags, bint peeks) except -1
