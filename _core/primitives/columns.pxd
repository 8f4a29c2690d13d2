from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_GET_SIZE
from cpython.tuple cimport PyTuple_GET_ITEM
from libc.stdint cimport INT64_MAX, int8_t, int16_t, int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from shapeshift._core.primitives.kernels cimport (
    ss_byte, ss_decimal, ss_decimal_to_double, ss_is_ascii, ss_is_utf8, ss_scan_decimal, unlikely,
)
from shapeshift._core.primitives.reader cimport Reader
from shapeshift._core.primitives.writer cimport Writer

cdef enum:
    SHORT_TEXT = 64


cdef inline int64_t load_integer(const ss_byte *source, int width) noexcept:
    cdef int64_t wide
    cdef int32_t half
    cdef int16_t quarter
    if width == 8:
        memcpy(&wide, source, 8)
        return wide
    if width == 4:
        memcpy(&half, source, 4)
        return half
    if width == 2:
        memcpy(&quarter, source, 2)
        return quarter
    return <int8_t>source[0]


cdef class ColumnBuffer(Writer):
    cdef public Py_ssize_t length, enough
    cdef public ColumnBuffer ends
    cdef public object on_large

    cdef bint try_count_span(self, int cell, Reader source) except -1
    cdef bytes take_as_bits(self)
    cdef bytes take_as_validity(self, Py_ssize_t length)

    cdef inline int put_integer(self, int64_t value, int width) except -1:
        cdef int32_t half = <int32_t>value
        cdef int16_t quarter = <int16_t>value
        self.reserve(8)
        cdef ss_byte *to = self.cursor
        if width == 8:
            memcpy(to, &value, 8)
        elif width == 4:
            memcpy(to, &half, 4)
        elif width == 2:
            memcpy(to, &quarter, 2)
        else:
            to[0], width = <ss_byte>value, 1
        self.cursor = to + width
        return 0

    cdef inline int end_at(self, Py_ssize_t end) except -1:
        if unlikely(end >= self.enough):
            self.on_large(end)
        self.length += 1
        return self.ends.put_integer(end, 4) if self.ends is not None else 0

    cdef inline int count_copied(self) except -1:
        return self.end_at(self.written_size() if self.ends is not None else 0)

    cdef inline int put_real(self, double value, int width) except -1:
        cdef float single
        self.reserve(8)
        cdef ss_byte *to = self.cursor
        if width == 8:
            memcpy(to, &value, 8)
        else:
            single, width = <float>value, 4
            memcpy(to, &single, 4)
        self.cursor = to + width
        return 0

    cdef inline int put_zeros(self, size_t count) except -1:
        self.reserve(count)
        memset(self.cursor, 0, count)
        self.cursor += count
        return 0

    cdef inline int64_t integer_at(self, Py_ssize_t index, int width) noexcept:
        if unlikely(not 0 <= index < self.written_size() >> (3 if width == 8 else 2)):
            return 0
        return load_integer(self.start + index * 8, 8) if width == 8 else load_integer(self.start + index * 4, 4)

    cdef inline int put_part(self, Reader source, Py_ssize_t start, Py_ssize_t count) except -1:
        # The part is within the input. Copying more than it has saves a branch on its length, which varies.
        if count > SHORT_TEXT or source.size - start < SHORT_TEXT:
            return self.put_word(<const char *>source.data + start, count)
        self.reserve(SHORT_TEXT)
        cdef ss_byte *to = self.cursor
        memcpy(to, source.data + start, SHORT_TEXT)
        self.cursor = to + count
        return 0

    cdef inline int put_span(self, Reader source) except -1:
        return self.put_part(source, source.span.start, source.span.size)

    cdef inline bint try_put_number(self, Reader source, bint is_float) except -1:
        cdef ss_decimal number
        cdef double value = 0
        cdef const ss_byte *stop = ss_scan_decimal(
            source.data + source.position, source.data + source.size, &number, not is_float
        )
        if unlikely(stop == NULL):
            return False
        if is_float:
            if unlikely(not ss_decimal_to_double(&number, &value)):
                return False
            self.put_real(value, 8)
        elif unlikely(not number.integer or number.cut or number.digits > <uint64_t>INT64_MAX):
            return False
        else:
            self.put_integer(-<int64_t>number.digits if number.negative else <int64_t>number.digits, 8)
        source.position = stop - source.data
        return True

    cdef inline bint try_put_text(self, Reader source, Py_ssize_t header, Py_ssize_t count) except -1:
        cdef Py_ssize_t start = source.position + header
        if unlikely(header < 0 or not 0 <= count <= source.size - start or count > source.max_string_length):
            return False
        if unlikely(not ss_is_ascii(source.data + start, count) and not ss_is_utf8(source.data + start, count)):
            return False
        self.put_part(source, start, count)
        source.position = start + count
        return True

    cdef inline bint try_put_quoted(self, Reader source) except -1:
        cdef Py_ssize_t start = source.position + 1, stop = source.run_end(start)
        if unlikely(source.byte_at(stop) != 34 or stop - start > source.max_string_length):
            return False
        self.put_part(source, start, stop - start)
        source.position = stop + 1
        return True


@cython.final
cdef class CellTable:
    cdef bytes cells
    cdef tuple targets

    cdef inline int cell_at(self, Py_ssize_t index) noexcept:
        return PyBytes_AS_STRING(self.cells)[index] if <size_t>index < <size_t>PyBytes_GET_SIZE(self.cells) else 0

    cdef inline ColumnBuffer target_at(self, Py_ssize_t index):
        return <ColumnBuffer>PyTuple_GET_ITEM(self.targets, index)


@cython.final
cdef class ArrayBuffer:
    cdef Py_buffer view

    cdef int fail_outside(self) except -1
    cdef str text(self, int64_t start, int64_t stop)

    cdef inline const ss_byte *part(self, int64_t start, int64_t stop) except NULL:
        if unlikely(not 0 <= start <= stop <= self.view.len):
            self.fail_outside()
        return <const ss_byte *>self.view.buf + start

    cdef inline bint bit_at(self, int64_t index) except -1:
        return self.part(index >> 3, (index >> 3) + 1)[0] >> (index & 7) & 1

    cdef inline int64_t integer_at(self, int64_t index, int width) except? -1:
        return load_integer(self.part(index * width, (index + 1) * width), width)

    cdef inline double real_at(self, int64_t index) except? -1:
        cdef double value
        memcpy(&value, self.part(index * 8, index * 8 + 8), 8)
        return value

    cdef inline int put_in(self, Writer target, int64_t start, int64_t stop) except -1:
        return target.put_word(<const char *>self.part(start, stop), stop - start)

    cdef inline int put_quoted_in(self, Writer target, int64_t start, int64_t stop, tuple escapes, int then) except -1:
        return target.put_quoted_utf8(self.part(start, stop), stop - start, escapes, then)
