from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from shapeshift._core.primitives.bounds cimport Bounds
from shapeshift._core.primitives.kernels cimport (
    SS_INLINE_NAME, SS_NUMBER_ROOM, likely, ss_ascii_data, ss_byte, ss_copy, ss_copy_plain_run, ss_copy_short,
    ss_double_bits, ss_float_bits, ss_format_double, ss_format_integer, ss_format_single, ss_has_text_keys,
    ss_int_value, ss_member, ss_scratch, ss_short_has_stop, ss_short_length, ss_store_big_endian, ss_text_utf8,
    unlikely, PyUnicode_GET_LENGTH,
)
from shapeshift._core.primitives.members cimport NameTable
from shapeshift._core.primitives.numbers cimport NumberBuffer
from shapeshift._core.primitives.reader cimport Reader

cdef enum:
    SMALL_OUTPUT = 4096
    LONGEST_SPELLING = 48
    KEPT_NAMES = 1024

ctypedef struct KeptName:
    PyObject *text
    Py_ssize_t size
    ss_byte quoted[32]


cdef class Writer(Bounds):
    # start <= cursor <= limit, within `small` or within the bytes object `large`.
    cdef ss_byte *start
    cdef ss_byte *limit
    cdef PyObject *large
    # Kept apart from what is loaded with it. A load of a pair stalls on Arm if half of it was just stored.
    cdef ss_byte *cursor
    cdef Py_ssize_t last_size
    cdef int64_t integer
    # The last string that had no UTF-8 of its own, and its UTF-8. A format may ask for the size and then the bytes.
    cdef object encoded_text
    cdef ss_scratch encoded
    # NULL, or KEPT_NAMES of them. Each owns its text.
    cdef KeptName *kept_names
    cdef Py_ssize_t spelling_size
    cdef ss_byte spelling[LONGEST_SPELLING]
    cdef ss_byte small[SMALL_OUTPUT]

    cdef int grow(self, Py_ssize_t more) except -1
    cdef int encode(self, text) except -1
    cdef int put_escaped_rest(self, const ss_byte *source, Py_ssize_t size, tuple escapes) except -1
    cdef int put_new_name(self, text, tuple escapes, int then) except -1
    cdef void discard(self) noexcept
    cpdef bytes take_output(self)
    cpdef Py_ssize_t output_size(self) noexcept
    cdef bytes take_since(self, Py_ssize_t size)
    cpdef int truncate(self, Py_ssize_t size) except -1
    cpdef int put_bytes(self, data) except -1
    cdef int put_base64(self, data) except -1
    cdef str spelling_text(self)
    cdef list sorted_entries(self, dict entries)
    cdef Py_ssize_t put_numbers(self, NumberBuffer buffer, Py_ssize_t at, Py_ssize_t stop, int then) except -1

    cdef inline Py_ssize_t written_size(self) noexcept:
        return self.cursor - self.start

    cdef inline int reserve(self, Py_ssize_t more) except -1:
        if unlikely(self.limit - self.cursor < more):
            self.grow(more)
        return 0

    cdef inline int put(self, int byte) except -1:
        self.reserve(1)
        cdef ss_byte *to = self.cursor
        to[0] = <ss_byte>byte
        self.cursor = to + 1
        return 0

    cdef inline void unput(self, int byte) noexcept:
        if self.cursor > self.start and self.cursor[-1] == byte:
            self.cursor -= 1

    cdef inline int put_word(self, const char *word, Py_ssize_t count) except -1:
        self.reserve(count)
        cdef ss_byte *to = self.cursor
        ss_copy(to, <const ss_byte *>word, count)
        self.cursor = to + count
        return 0

    cdef inline int put_input(self, Reader source, Py_ssize_t start) except -1:
        cdef Py_ssize_t count = source.position - start
        if start >= 0 and count > 0:
            self.reserve(count)
            ss_copy(self.cursor, source.data + start, count)
            self.cursor += count
        return 0

    cdef inline int put_marked(self, int marker, uint64_t value, int width) except -1:
        self.reserve(9)
        cdef ss_byte *to = self.cursor
        to[0] = <ss_byte>marker
        ss_store_big_endian(to + 1, value, width)
        self.cursor = to + 1 + width
        return 0

    cdef inline int put_marked_float(self, int marker, double value, int width) except -1:
        return self.put_marked(marker, ss_double_bits(value) if width == 8 else ss_float_bits(<float>value), width)

    cdef inline int put_name(self, NameTable table, Py_ssize_t index) except -1:
        cdef const ss_member *member = table.members + index
        cdef Py_ssize_t size = member.encoded_size
        self.reserve(size + SS_INLINE_NAME)
        cdef ss_byte *to = self.cursor
        if likely(size <= SS_INLINE_NAME):
            memcpy(to, member.head, SS_INLINE_NAME)
        else:
            memcpy(to, member.encoded, size)
        self.cursor = to + size
        return 0

    cdef inline bint has_text_keys(self, dict entries) noexcept:
        return ss_has_text_keys(entries)

    cdef inline bint has_utf8(self, text) noexcept:
        cdef Py_ssize_t size = 0
        return ss_text_utf8(text, &size) != NULL

    cdef inline bint load_integer(self, number) noexcept:
        return type(number) is int and ss_int_value(number, &self.integer)

    cdef inline int put_decimal(self, int64_t value, int then) except -1:
        self.reserve(SS_NUMBER_ROOM)
        cdef ss_byte *to = ss_format_integer(self.cursor, value)
        to[0] = <ss_byte>then
        self.cursor = to + 1
        return 0

    cdef inline bint try_put_float(self, double value, int then) except -1:
        if unlikely(value - value != 0):
            return False
        self.reserve(SS_NUMBER_ROOM)
        cdef ss_byte *to = ss_format_double(self.cursor, value)
        to[0] = <ss_byte>then
        self.cursor = to + 1
        return True

    cdef inline bint try_put_single(self, double value, int then) except -1:
        if unlikely(value - value != 0):
            return False
        self.reserve(SS_NUMBER_ROOM)
        cdef ss_byte *to = ss_format_single(self.cursor, <float>value)
        to[0] = <ss_byte>then
        self.cursor = to + 1
        return True

    cdef inline const ss_byte *utf8_of(self, text, Py_ssize_t *size) except NULL:
        if unlikely(text is None):
            raise TypeError("expected str, not None")
        self.check_string_length(PyUnicode_GET_LENGTH(text))
        cdef const ss_byte *source = ss_text_utf8(text, size)
        if unlikely(source == NULL):
            self.encode(text)
            source = self.encoded.bytes
            size[0] = self.encoded.size
        return source

    cdef inline Py_ssize_t utf8_size(self, text) except -1:
        cdef Py_ssize_t size = 0
        self.utf8_of(text, &size)
        return size

    cdef inline int put_utf8(self, text) except -1:
        cdef Py_ssize_t size = 0
        cdef const ss_byte *source = self.utf8_of(text, &size)
        self.reserve(size)
        cdef ss_byte *to = self.cursor
        ss_copy(to, source, size)
        self.cursor = to + size
        return 0

    cdef inline Py_ssize_t short_length(self, text) noexcept:
        cdef Py_ssize_t size = ss_short_length(text) if likely(text is not None) else 0
        return size if likely(size <= self.max_string_length and self.limit - self.cursor >= 32) else 0

    cdef inline bint try_put_short(self, int marker, text) noexcept:
        cdef Py_ssize_t size = self.short_length(text)
        cdef ss_byte *to = self.cursor
        if size:
            ss_copy_short(to + 1, ss_ascii_data(text), size)
            to[0] = <ss_byte>(marker + size)
            self.cursor = to + 1 + size
        return size != 0

    cdef inline int put_quoted(self, text, tuple escapes, int then) except -1:
        cdef Py_ssize_t size = self.short_length(text)
        cdef const ss_byte *source = ss_ascii_data(text) if size else NULL
        cdef ss_byte *to = self.cursor
        if size and likely(not ss_short_has_stop(source, size)):
            ss_copy_short(to + 1, source, size)
            to[0], to[size + 1], to[size + 2] = 34, 34, <ss_byte>then
            self.cursor = to + size + 3
            return 0
        source = self.utf8_of(text, &size)
        return self.put_quoted_utf8(source, size, escapes, then)

    cdef inline int put_quoted_utf8(self, const ss_byte *source, Py_ssize_t size, tuple escapes, int then) except -1:
        self.reserve(size + 3)
        cdef ss_byte *to = self.cursor
        to[0] = 34
        cdef Py_ssize_t plain = ss_copy_plain_run(to + 1, source, size)
        to += 1 + plain
        if unlikely(plain < size):
            self.cursor = to
            self.put_escaped_rest(source + plain, size - plain, escapes)
            to = self.cursor
        to[0] = 34
        to[1] = <ss_byte>then
        self.cursor = to + 2
        return 0

    cdef inline KeptName *place_of_name(self, text) noexcept:
        return self.kept_names + (<uint64_t><size_t><void *>text * 0x9E3779B97F4A7C15ULL >> 54)

    cdef inline int put_quoted_name(self, text, tuple escapes, int then) except -1:
        cdef KeptName *kept = self.place_of_name(text) if self.kept_names != NULL else NULL
        if kept == NULL or kept.text != <PyObject *>text or kept.size > self.max_string_length:
            return self.put_new_name(text, escapes, then)
        self.reserve(32)
        cdef ss_byte *to = self.cursor
        memcpy(to, kept.quoted, 32)
        self.cursor = to + kept.size
        return 0

    cdef inline void spell_integer(self) noexcept:
        self.spelling_size = ss_format_integer(self.spelling, self.integer) - self.spelling

    cdef inline int put_spelling(self) except -1:
        self.check_string_length(self.spelling_size)
        self.reserve(LONGEST_SPELLING)
        cdef ss_byte *to = self.cursor
        memcpy(to, self.spelling, LONGEST_SPELLING)
        self.cursor = to + self.spelling_size
        return 0

    cdef inline int put_quoted_spelling(self, int then) except -1:
        self.check_string_length(self.spelling_size)
        self.reserve(LONGEST_SPELLING + 3)
        cdef ss_byte *to = self.cursor
        to[0] = 34
        memcpy(to + 1, self.spelling, LONGEST_SPELLING)
        to += 1 + self.spelling_size
        to[0], to[1] = 34, <ss_byte>then
        self.cursor = to + 2
        return 0
