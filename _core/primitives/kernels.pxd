# The C kernels. Only the primitives cimport this: raw pointers stay out of grammar and mapping code.

from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport int64_t, uint32_t, uint64_t, uintptr_t

cdef extern from "platform.h":
    ctypedef unsigned char ss_byte
    bint likely "SS_LIKELY" (bint condition)
    bint unlikely "SS_UNLIKELY" (bint condition)
    uint64_t ss_load_big_endian(const ss_byte *source, int width)
    void ss_store_big_endian(ss_byte *to, uint64_t value, int width)
    int64_t ss_extend_sign(uint64_t value, int width)
    uint64_t ss_double_bits(double value)
    uint32_t ss_float_bits(float value)
    double ss_bits_double(uint64_t bits)
    float ss_bits_float(uint32_t bits)
    int ss_trailing_zeros(uint64_t word)
    void ss_copy(ss_byte *to, const ss_byte *source, size_t size)
    void ss_copy_short(ss_byte *to, const ss_byte *source, size_t size)


cdef extern from "scan.h":
    ctypedef struct ss_stops:
        size_t block
    size_t ss_next_ascii_stop(ss_stops *stops, const ss_byte *data, size_t size, size_t at)
    size_t ss_count_line_feeds(const ss_byte *source, size_t size)
    size_t ss_next_stop_in_utf8(const ss_byte *data, size_t size, size_t at)
    bint ss_is_ascii(const ss_byte *source, size_t size)
    size_t ss_plain_run(const ss_byte *source, size_t size)
    size_t ss_copy_plain_run(ss_byte *to, const ss_byte *source, size_t size)
    bint ss_short_has_stop(const ss_byte *source, size_t size)
    size_t ss_space_run(const ss_byte *source, size_t size)


cdef extern from "utf8.h":
    bint ss_is_utf8(const ss_byte *source, size_t size)
    int ss_utf8_encode(ss_byte *to, uint32_t code)


cdef extern from "number_parse.h":
    ctypedef struct ss_decimal:
        uint64_t digits
        int64_t exponent
        bint negative, integer, cut
    const ss_byte *ss_scan_decimal(const ss_byte *source, const ss_byte *end, ss_decimal *number, bint likely_whole)
    const ss_byte *ss_past_decimal(const ss_byte *source, const ss_byte *end)
    bint ss_decimal_to_double(const ss_decimal *number, double *value)


cdef extern from "number_format.h":
    enum: SS_NUMBER_ROOM
    ss_byte *ss_format_integer(ss_byte *to, int64_t value)
    ss_byte *ss_format_double(ss_byte *to, double value)
    ss_byte *ss_format_single(ss_byte *to, float value)


cdef extern from "thread_stack.h":
    uintptr_t ss_stack_pointer()
    uintptr_t ss_stack_floor()


cdef extern from "cpython.h":
    Py_ssize_t PyUnicode_GET_LENGTH(object text)
    enum: SS_MOST_SHARED_NAMES
    bint ss_int_value(object number, int64_t *value)
    object ss_new_int(int64_t value)
    object ss_new_uint128(const ss_byte *source)
    bint ss_uint128_bytes(object number, ss_byte *to)
    object ss_new_float(double value)
    const ss_byte *ss_text_utf8(object text, Py_ssize_t *size)
    Py_ssize_t ss_short_length(object text)
    const ss_byte *ss_ascii_data(object text)
    int ss_resize_bytes(PyObject **data, Py_ssize_t size) except -1
    int ss_trim_bytes(PyObject **data, Py_ssize_t size) except -1
    object ss_fill_template(object template, PyObject **values, Py_ssize_t stride)
    bint ss_has_text_keys(object entries)


cdef extern from "collector.h":
    bint ss_pause_collection(object decoder)
    void ss_resume_collection()


cdef extern from "text.h":
    enum: SS_NAME_BITS, SS_VALUE_BITS, SS_LONGEST_VALUE
    ctypedef struct ss_cached:
        pass
    ctypedef struct ss_text_cache:
        ss_cached *names
        ss_cached *values
    ctypedef struct ss_scratch:
        ss_byte *bytes
        size_t size, capacity
    object ss_new_ascii(const ss_byte *source, size_t size)
    object ss_new_text(const ss_byte *source, size_t size)
    object ss_any_text(const ss_byte *source, size_t size)
    object ss_cached_name(ss_text_cache *cache, const ss_byte *source, size_t size, size_t readable)
    object ss_cached_value(ss_text_cache *cache, const ss_byte *source, size_t size, size_t readable)
    void ss_forget(ss_cached *slots, size_t count)
    size_t ss_encode_text(ss_byte *to, object text, size_t start, size_t count, int *surrogates)
    bint ss_is_encoded_often(object text, size_t size)
    int ss_scratch_reserve(ss_scratch *scratch, size_t more) except -1


cdef extern from "names.h":
    ctypedef struct ss_span:
        size_t start, size
    ctypedef struct ss_name:
        pass
    ctypedef struct ss_name_index:
        ss_name *slots
        int bits
    void ss_add_name(ss_name_index *names, const ss_byte *utf8, size_t size, Py_ssize_t index)
    Py_ssize_t ss_find_span(ss_name_index *names, ss_span *span, const ss_byte *data, size_t size, Py_ssize_t unknown)
    bint ss_hashes_differ(const ss_span *spans, size_t count)


cdef extern from "base64.h":
    ss_byte *ss_encode_base64(ss_byte *to, const ss_byte *source, size_t size)
    size_t ss_base64_size(const ss_byte *source, size_t size)
    bint ss_decode_base64(ss_byte *to, size_t count, const ss_byte *source)


cdef extern from "containers.h":
    ctypedef struct ss_template_cache:
        pass
    object ss_list_of(PyObject **items, Py_ssize_t count)
    object ss_empty_set(bint frozen)
    object ss_tuple_of(PyTypeObject *cls, PyObject **items, Py_ssize_t count)
    object ss_dict_from_template(ss_template_cache *cache, PyObject **pairs, Py_ssize_t count)
    void ss_forget_templates(ss_template_cache *cache)


cdef extern from "members.h":
    enum: SS_INLINE_NAME
    ctypedef struct ss_member:
        ss_byte *head
        const ss_byte *encoded
        Py_ssize_t encoded_size, slot, ordinal, shared
        int64_t kinds, sole_kinds, scalars
        PyObject *plan
        PyObject *attribute
        PyObject *parameter
        PyObject *filler
        PyObject *omitted
    ctypedef struct ss_layout:
        PyTypeObject *cls
        ss_member *members
        Py_ssize_t count, in_slots, in_dict
        int searches_left
        PyObject *template
        PyObject *dict_name
        PyObject *known_name
        void *getter
        int64_t version
    void *ss_getter(PyTypeObject *cls)
    bint ss_class_is_unchanged(const ss_layout *layout)
    bint ss_has_descriptors(ss_layout *layout, object descriptors)
    void ss_forget_layout(ss_layout *layout)
    bint ss_has_all_attributes(const ss_layout *layout, object instance)
    Py_ssize_t ss_slot_offset(PyTypeObject *cls, object descriptor)
    void ss_find_shared(ss_layout *layout)
    PyObject *ss_stored_member(const ss_layout *layout, const ss_member *member, object instance)
    int64_t ss_differing_members(const ss_layout *layout, object instance)
    object ss_member_entry(const ss_member *member, object entries, Py_ssize_t ordinal, object absent)
    object ss_call_with_members(ss_layout *layout, object function, object first, PyObject **values, object parameters,
                                object absent)
    object PyObject_CallMethodNoArgs(object instance, object name)
    object ss_blank_instance(ss_layout *layout, object no_arguments)
    int ss_fill_instance(ss_layout *layout, object instance, PyObject **values) except -1
    object ss_new_instance(ss_layout *layout, PyObject **values, object no_arguments)
    bint ss_starts_with_name(const ss_member *member, const ss_byte *source, Py_ssize_t readable)
