from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp

from shapeshift._core.primitives.kernels cimport (
    SS_LONGEST_VALUE, likely, ss_any_text, ss_bits_double, ss_bits_float, ss_byte, ss_cached_name, ss_cached_value,
    ss_decimal, ss_decimal_to_double, ss_extend_sign, ss_find_span, ss_hashes_differ, ss_is_ascii, ss_load_big_endian,
    ss_new_ascii, ss_new_float, ss_new_int, ss_next_ascii_stop, ss_next_stop_in_utf8, ss_past_decimal, ss_plain_run,
    ss_scan_decimal, ss_scratch, ss_space_run, ss_span, ss_starts_with_name, ss_stops, ss_text_cache, unlikely,
)
from shapeshift._core.primitives.members cimport NameTable
from shapeshift._core.primitives.stack cimport ValueStack
from shapeshift._core.tokens cimport Found, Kind

ctypedef struct Frame:
    int64_t due, state


cdef class Reader(ValueStack):
    # data[:size] is readable while a source is attached, and 0 <= position <= size.
    cdef const ss_byte *data
    cdef readonly Py_ssize_t size
    cdef object source
    # Kept apart from what is loaded with it. A load of a pair stalls on Arm if half of it was just stored.
    cdef readonly Py_ssize_t position
    cdef Frame *frames
    cdef public int64_t due
    cdef Py_ssize_t frame_capacity
    cdef public int64_t state
    cdef public bint partial
    cdef readonly Py_ssize_t frame_count
    cdef ss_text_cache *cache
    cdef Py_ssize_t shared_below
    cdef ss_scratch scratch
    cdef ss_stops stops
    cdef int64_t loaded_int
    # The span is within the input, and so is each of passed[:passed_count].
    cdef ss_span span
    cdef ss_span *passed
    cdef Py_ssize_t passed_count, passed_capacity

    cpdef object error(self, str reason, Py_ssize_t offset)
    cpdef object cut_short(self, str detail, Py_ssize_t offset)
    cdef int fail_short(self, uint64_t count) except -1
    cdef int fail_text(self, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef int check_large_count(self, uint64_t count, int least_size) except -1
    cdef int fail_lying_count(self, uint64_t count) except -1
    cdef int attach(self, source) except -1
    cpdef int replace_input(self, source) except -1
    cdef void detach(self) noexcept
    cdef int grow_frames(self) except -1
    cdef int restore(self, Py_ssize_t position, Py_ssize_t frame_count, int64_t due, int64_t state) except -1
    cpdef int move_to(self, Py_ssize_t position) except -1
    cpdef bytes slice(self, Py_ssize_t start, Py_ssize_t stop)
    cpdef object take_view(self, uint64_t count)
    cdef bytes take_bytes(self, uint64_t count)
    cdef int step_over_checked_run(self) except -1
    cdef int check_text(self, Py_ssize_t start) except -1
    cdef void begin_gathering(self) noexcept
    cdef int gather_run(self) except -1
    cdef int gather_code_point(self, uint32_t code) except -1
    cdef str gathered_text(self)
    cdef str take_long_text(self, Py_ssize_t count)
    cdef object try_take_wide_quoted(self, Py_ssize_t ascii_count)
    cdef object take_number_text(self)
    cdef str span_text(self)
    cdef object span_as_base64(self)
    cdef object span_as_int(self)
    cdef int grow_passed(self) except -1
    cdef int push_passed(self, Py_ssize_t first) except -1

    cdef inline int open_frame(self, int64_t due, int64_t state) except -1:
        self.enter()
        if unlikely(self.frame_count == self.frame_capacity):
            self.grow_frames()
        self.frames[self.frame_count].due = self.due
        self.frames[self.frame_count].state = self.state
        self.frame_count += 1
        self.due = due
        self.state = state
        return 0

    cdef inline void close_frame(self) noexcept:
        if likely(self.frame_count > 0):
            self.leave()
            self.frame_count -= 1
            self.due = self.frames[self.frame_count].due
            self.state = self.frames[self.frame_count].state

    cdef inline void stand_at(self, Py_ssize_t position) noexcept:
        if likely(<size_t>position <= <size_t>self.size):
            self.position = position

    cdef inline int peek(self) noexcept:
        return self.data[self.position] if likely(self.position < self.size) else -1

    cdef inline int peek_ahead(self, Py_ssize_t distance) noexcept:
        return self.data[self.position + distance] if <size_t>distance < <size_t>(self.size - self.position) else -1

    cdef inline int byte_at(self, Py_ssize_t offset) noexcept:
        return self.data[offset] if likely(<size_t>offset < <size_t>self.size) else -1

    cdef inline void advance(self) noexcept:
        if likely(self.position < self.size):
            self.position += 1

    cdef inline int peek_past_space(self) noexcept:
        cdef int byte = self.peek()
        if likely(byte > 32):
            return byte
        if byte == 32:
            self.position += 1
            byte = self.peek()
            if byte > 32:
                return byte
        self.position += ss_space_run(self.data + self.position, self.size - self.position)
        return self.peek()

    cdef inline int require(self, uint64_t count) except -1:
        if unlikely(count > <uint64_t>(self.size - self.position)):
            self.fail_short(count)
        return 0

    cdef inline int64_t checked_count(self, uint64_t count, int least_size) except -1:
        if unlikely(count > <uint64_t>(self.size - self.position) // least_size
                    or count > <uint64_t>self.max_collection_length):
            self.check_large_count(count, least_size)
        return count

    cdef inline int64_t possible_count(self, uint64_t count, int least_size) except -1:
        if unlikely(count > <uint64_t>(self.size - self.position) // least_size):
            self.fail_lying_count(count)
        return count

    cdef inline object new_int(self, int64_t value):
        return ss_new_int(value)

    cdef inline int step_over(self, uint64_t count) except -1:
        self.require(count)
        self.position += count
        return 0

    cdef inline int take(self) except -1:
        if unlikely(self.position >= self.size):
            self.fail_short(1)
            return -1
        self.position += 1
        return self.data[self.position - 1]

    cdef inline uint64_t take_unsigned(self, int width) except? 0xFFFFFFFFFFFFFFFF:
        self.step_over(width)
        return ss_load_big_endian(self.data + self.position - width, width)

    cdef inline int64_t take_signed(self, int width) except? -0x7FFFFFFFFFFFFFFF:
        self.step_over(width)
        return ss_extend_sign(ss_load_big_endian(self.data + self.position - width, width), width)

    cdef inline object take_float(self, int width):
        cdef uint64_t bits = self.take_unsigned(width)
        return ss_new_float(ss_bits_double(bits) if width == 8 else ss_bits_float(<uint32_t>bits))

    cdef inline bint try_take(self, const char *word, Py_ssize_t count) noexcept:
        if self.size - self.position < count or memcmp(self.data + self.position, word, count) != 0:
            return False
        self.position += count
        return True

    cdef inline bint try_take_name(self, NameTable table, Py_ssize_t index) noexcept:
        if not ss_starts_with_name(table.members + index, self.data + self.position, self.size - self.position):
            return False
        self.position += table.members[index].encoded_size
        return True

    cdef inline object take_text(self, uint64_t count):
        self.require(count)
        cdef Py_ssize_t start = self.position
        if unlikely(<Py_ssize_t>count > self.max_string_length):
            return self.take_long_text(count)
        if <Py_ssize_t>count < self.shared_below:
            text = ss_cached_value(self.cache, self.data + start, count, self.size - start)
        else:
            text = ss_any_text(self.data + start, count)
        if unlikely(text is None):
            self.fail_text(start, start + count)
        self.position = start + count
        return text

    cdef inline object take_key(self, uint64_t count):
        self.require(count)
        cdef Py_ssize_t start = self.position
        if unlikely(<Py_ssize_t>count > self.max_string_length):
            return self.take_long_text(count)
        text = ss_cached_name(self.cache, self.data + start, count, self.size - start)
        if unlikely(text is None):
            self.fail_text(start, start + count)
        self.position = start + count
        return text

    cdef inline object try_take_quoted(self, bint is_key):
        cdef const ss_byte *start = self.data + self.position
        cdef Py_ssize_t left = self.size - self.position
        cdef Py_ssize_t count = ss_next_ascii_stop(&self.stops, self.data, self.size, self.position) - self.position
        if unlikely(count == left or start[count] != 34 or count > self.max_string_length):
            return self.try_take_wide_quoted(count)
        self.position += count + 1
        if is_key:
            return ss_cached_name(self.cache, start, count, left)
        if count < self.shared_below:
            return ss_cached_value(self.cache, start, count, left)
        return ss_new_ascii(start, count)

    cdef inline void step_over_unchecked_run(self) noexcept:
        self.position += ss_plain_run(self.data + self.position, self.size - self.position)

    cdef inline int step_over_run(self) except -1:
        self.position = ss_next_ascii_stop(&self.stops, self.data, self.size, self.position)
        if unlikely(self.peek() >= 0x80):
            self.step_over_checked_run()
        return 0

    cdef inline object try_take_number(self, int64_t kinds):
        cdef ss_decimal number
        cdef double value = 0
        cdef const ss_byte *start = self.data + self.position
        cdef const ss_byte *stop = ss_scan_decimal(start, self.data + self.size, &number, not kinds & Kind.FLOAT)
        if unlikely(stop == NULL):
            return None
        if number.integer and kinds & Kind.INT:
            if unlikely(number.cut or number.digits > <uint64_t>INT64_MAX):
                return None
            self.position = stop - self.data
            return ss_new_int(-<int64_t>number.digits if number.negative else <int64_t>number.digits)
        if unlikely(not kinds & Kind.FLOAT or not ss_decimal_to_double(&number, &value)):
            return None
        self.position = stop - self.data
        return ss_new_float(value)

    cdef inline bint try_take_integer(self) noexcept:
        cdef ss_decimal number
        cdef const ss_byte *stop = ss_scan_decimal(self.data + self.position, self.data + self.size, &number, True)
        if unlikely(stop == NULL or not number.integer or number.cut or number.digits > <uint64_t>INT64_MAX):
            return False
        self.position = stop - self.data
        self.loaded_int = -<int64_t>number.digits if number.negative else <int64_t>number.digits
        return True

    cdef inline bint try_step_over_number(self) noexcept:
        cdef Py_ssize_t start = self.position
        self.position = self.number_end(start)
        return self.position > start

    cdef inline Py_ssize_t number_end(self, Py_ssize_t at) noexcept:
        cdef const ss_byte *stop = NULL
        if likely(<size_t>at < <size_t>self.size):
            stop = ss_past_decimal(self.data + at, self.data + self.size)
        return at if stop == NULL else stop - self.data

    cdef inline Py_ssize_t space_end(self, Py_ssize_t at) noexcept:
        return at + ss_space_run(self.data + at, self.size - at) if likely(<size_t>at < <size_t>self.size) else at

    cdef inline Py_ssize_t run_end(self, Py_ssize_t at) noexcept:
        if unlikely(<size_t>at > <size_t>self.size):
            return at
        at = ss_next_ascii_stop(&self.stops, self.data, self.size, at)
        return ss_next_stop_in_utf8(self.data, self.size, at) if unlikely(self.byte_at(at) >= 0x80) else at

    cdef inline bint has_word_at(self, Py_ssize_t at, const char *word, Py_ssize_t count) noexcept:
        return at >= 0 and self.size - at >= count and memcmp(self.data + at, word, count) == 0

    cdef inline bint try_take_name_after(self, int byte, NameTable table, Py_ssize_t index) noexcept:
        if self.peek() != byte:
            return False
        if not ss_starts_with_name(table.members + index, self.data + self.position + 1, self.size - self.position - 1):
            return False
        self.position += 1 + table.members[index].encoded_size
        return True

    cdef inline Py_ssize_t past_line_feed(self, bytes text, Py_ssize_t start) noexcept:
        cdef const char *source = text
        cdef Py_ssize_t size = len(text)
        cdef const char *found = <char *>memchr(source + start, 10, size - start) if 0 <= start < size else NULL
        return 0 if found == NULL else found - source + 1

    cdef inline bint try_span_quoted(self) noexcept:
        if unlikely(self.peek() != 34):
            return False
        cdef Py_ssize_t start = self.position + 1, stop = ss_next_ascii_stop(&self.stops, self.data, self.size, start)
        if unlikely(self.byte_at(stop) != 34 or stop - start > self.max_string_length):
            return False
        self.span.start, self.span.size = start, stop - start
        self.position = stop + 1
        return True

    cdef inline bint try_span_between(self, int before, int after) noexcept:
        cdef Py_ssize_t start = self.position + 2, stop
        if self.size <= start or self.data[start - 2] != before or self.data[start - 1] != 34:
            return False
        stop = ss_next_ascii_stop(&self.stops, self.data, self.size, start)
        if unlikely(self.byte_at(stop + 1) != after or self.data[stop] != 34 or stop - start > self.max_string_length):
            return False
        self.span.start, self.span.size = start, stop - start
        self.position = stop + 2
        return True

    cdef inline bint try_span(self, Py_ssize_t header, Py_ssize_t count) noexcept:
        cdef Py_ssize_t start = self.position + header
        if unlikely(header < 0 or not 0 <= count <= self.size - start or count > self.max_string_length):
            return False
        if unlikely(not ss_is_ascii(self.data + start, count)):
            return False
        self.span.start, self.span.size = start, count
        self.position = start + count
        return True

    cdef inline Py_ssize_t find_span(self, NameTable table) noexcept:
        return ss_find_span(&table.by_text, &self.span, self.data, self.size, Found.UNKNOWN)

    cdef inline bint span_starts_with(self, int byte) noexcept:
        return self.span.size != 0 and self.data[self.span.start] == byte

    cdef inline int note_span(self) except -1:
        if unlikely(self.passed_count == self.passed_capacity):
            self.grow_passed()
        self.passed[self.passed_count] = self.span
        self.passed_count += 1
        return 0

    cdef inline bint passed_differ(self, Py_ssize_t first) noexcept:
        return self.passed_count - first < 2 or ss_hashes_differ(self.passed + first, self.passed_count - first)
