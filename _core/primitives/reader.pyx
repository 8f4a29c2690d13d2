"""The byte cursor. reader.py is the twin, and documents the interface."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cpython.memoryview cimport PyMemoryView_GET_BUFFER

from shapeshift._core.primitives.kernels cimport ss_base64_size, ss_decode_base64
from shapeshift._core.primitives.kernels cimport (
    SS_NAME_BITS, SS_VALUE_BITS, ss_copy, ss_forget, ss_is_utf8, ss_new_text, ss_scratch_reserve,
    ss_text_utf8, ss_utf8_encode,
)

from shapeshift._core.primitives import buffers
from shapeshift._core import messages
from shapeshift._core.errors import DecoderError

cdef extern from "exact_input.h":
    const ss_byte *ss_borrow_input(const ss_byte *data, size_t size)
    void ss_return_input(const ss_byte *data, size_t size)

cdef enum:
    # Below this, emptying the cache of values costs more than it saves.
    LARGE_INPUT = 4096
    KEPT_SCRATCH = 65536


cdef class Reader(ValueStack):
    def __cinit__(self):
        self.data = b""
        self.stops.block = 1
        self.cache = <ss_text_cache *>PyMem_Calloc(1, sizeof(ss_text_cache))
        if self.cache == NULL:
            raise MemoryError

    def __dealloc__(self):
        ss_return_input(self.data, self.size)
        if self.cache != NULL:
            ss_forget(self.cache.names, 1 << SS_NAME_BITS)
            ss_forget(self.cache.values, 1 << SS_VALUE_BITS)
        PyMem_Free(self.cache)
        PyMem_Free(self.frames)
        PyMem_Free(self.passed)
        PyMem_Free(self.scratch.bytes)

    cpdef object error(self, str reason, Py_ssize_t offset):
        return DecoderError(reason, offset)

    cpdef object cut_short(self, str detail, Py_ssize_t offset):
        error = self.error(f"unexpected end of input: {detail}" if detail else "unexpected end of input", offset)
        error.is_cut_short = True
        return error

    cdef int fail_short(self, uint64_t count) except -1:
        raise self.cut_short(messages.shortfall(count, self.size - self.position), self.position)

    cdef int fail_text(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        reason, index = messages.find_invalid_utf8(self.slice(start, stop))
        raise self.error(reason, start + index)

    cdef int check_large_count(self, uint64_t count, int least_size) except -1:
        if not self.partial or count > <uint64_t>INT64_MAX // 4:
            self.check_count(self.possible_count(count, least_size))
        return 0

    cdef int fail_lying_count(self, uint64_t count) except -1:
        raise self.cut_short(messages.lying_count(count, self.size - self.position), self.position)

    cdef int attach(self, source) except -1:
        self.replace_input(source)
        self.frame_count = 0
        self.due = INT64_MAX
        self.state = 0
        self.begin_nesting()
        return 0

    cpdef int replace_input(self, source) except -1:
        cdef Py_ssize_t size = 0
        if type(source) is not bytes and not (type(source) is str and (<str>source).isascii()):
            source = buffers.as_bytes(source)
        ss_return_input(self.data, self.size)
        self.size = self.position = self.passed_count = self.span.start = self.span.size = 0
        self.source = source
        self.stops.block = 1
        if type(source) is bytes:
            self.data = <const ss_byte *>PyBytes_AS_STRING(source)
            size = PyBytes_GET_SIZE(source)
        elif type(source) is str:
            self.data = ss_text_utf8(source, &size)
        else:
            # The view is ours alone, and while it lives its exporter can be neither resized nor closed.
            self.data = <const ss_byte *>PyMemoryView_GET_BUFFER(source).buf
            size = PyMemoryView_GET_BUFFER(source).len
        self.data = ss_borrow_input(self.data, size)
        self.size = size
        if size >= LARGE_INPUT:
            self.shared_below = SS_LONGEST_VALUE + 1
        return 0

    cdef void detach(self) noexcept:
        self.resume_collection()
        ss_return_input(self.data, self.size)
        self.size = self.position = self.passed_count = self.span.start = self.span.size = 0
        self.data = b""
        self.source = None
        self.stops.block = 1
        self.partial = False
        self.drop(0)
        if self.shared_below:
            self.shared_below = 0
            ss_forget(self.cache.values, 1 << SS_VALUE_BITS)
        if self.passed_capacity > KEPT_SCRATCH // 32:
            PyMem_Free(self.passed)
            self.passed, self.passed_capacity = NULL, 0
        if self.scratch.capacity > KEPT_SCRATCH:
            PyMem_Free(self.scratch.bytes)
            self.scratch.bytes = NULL
            self.scratch.size = self.scratch.capacity = 0

    cdef int grow_frames(self) except -1:
        cdef Py_ssize_t capacity = 2 * self.frame_capacity + 16
        cdef void *frames = PyMem_Realloc(self.frames, capacity * sizeof(Frame))
        if frames == NULL:
            raise MemoryError
        self.frames = <Frame *>frames
        self.frame_capacity = capacity
        return 0

    cdef int restore(self, Py_ssize_t position, Py_ssize_t frame_count, int64_t due, int64_t state) except -1:
        if not 0 <= frame_count <= self.frame_count:
            raise ValueError(messages.STALE_MARK)
        self.move_to(position)
        self.frame_count = frame_count
        self.due = due
        self.state = state
        return 0

    cpdef int move_to(self, Py_ssize_t position) except -1:
        if not 0 <= position <= self.size:
            raise ValueError(messages.OUTSIDE_INPUT)
        self.position = position
        return 0

    cpdef bytes slice(self, Py_ssize_t start, Py_ssize_t stop):
        stop = min(max(stop, 0), self.size)
        start = min(max(start, 0), stop)
        if stop - start == self.size and type(self.source) is bytes:
            return <bytes>self.source
        return PyBytes_FromStringAndSize(<const char *>self.data + start, stop - start)

    cpdef object take_view(self, uint64_t count):
        self.step_over(count)
        if type(self.source) is str or self.source is None:
            return memoryview(self.slice(self.position - count, self.position))
        return memoryview(self.source)[self.position - count:self.position]

    cdef bytes take_bytes(self, uint64_t count):
        self.require(count)
        self.check_binary_length(count)
        self.position += count
        return PyBytes_FromStringAndSize(<const char *>self.data + self.position - count, count)

    cdef str take_long_text(self, Py_ssize_t count):
        # No character takes more than four bytes.
        self.check_string_length(count // 4)
        text = ss_new_text(self.data + self.position, count)
        if text is None:
            self.fail_text(self.position, self.position + count)
        self.check_string_length(len(<str>text))
        self.position += count
        return <str>text

    cdef object try_take_wide_quoted(self, Py_ssize_t ascii_count):
        cdef Py_ssize_t stop = self.position + ascii_count
        stop += ss_plain_run(self.data + stop, self.size - stop)
        if stop == self.size or self.data[stop] != 34:
            return None
        text = self.take_long_text(stop - self.position)
        self.position += 1
        return text

    cdef int step_over_checked_run(self) except -1:
        cdef Py_ssize_t start = self.position
        self.position = ss_next_stop_in_utf8(self.data, self.size, start)
        if self.position > start:
            return 0
        self.position += ss_plain_run(self.data + start, self.size - start)
        return self.check_text(start)

    cdef int check_text(self, Py_ssize_t start) except -1:
        if 0 <= start < self.position and not ss_is_utf8(self.data + start, self.position - start):
            self.fail_text(start, self.position)
        return 0

    cdef void begin_gathering(self) noexcept:
        self.scratch.size = 0

    cdef int gather_run(self) except -1:
        cdef Py_ssize_t start = self.position
        self.step_over_run()
        cdef Py_ssize_t count = self.position - start
        self.check_string_length((self.scratch.size + count) // 4)
        ss_scratch_reserve(&self.scratch, count)
        ss_copy(self.scratch.bytes + self.scratch.size, self.data + start, count)
        self.scratch.size += count
        return 0

    cdef int gather_code_point(self, uint32_t code) except -1:
        ss_scratch_reserve(&self.scratch, 4)
        self.scratch.size += ss_utf8_encode(self.scratch.bytes + self.scratch.size, code)
        return 0

    cdef str gathered_text(self):
        text = ss_any_text(self.scratch.bytes, self.scratch.size)
        if text is None:
            # Each run was valid when it was checked, so another process has written to the buffer.
            self.fail_text(self.position, self.position)
        self.check_string_length(len(<str>text))
        return <str>text

    cdef object take_number_text(self):
        cdef Py_ssize_t start = self.position
        if not self.try_step_over_number():
            return None
        return ss_new_ascii(self.data + start, self.position - start)

    cdef str span_text(self):
        text = ss_cached_name(self.cache, self.data + self.span.start, self.span.size, self.size - self.span.start)
        if text is None:
            # It was ASCII when it was checked, so another process has written to the buffer.
            self.fail_text(self.span.start, self.span.start + self.span.size)
        return <str>text

    cdef object span_as_base64(self):
        if self.span.size & 3:
            return None
        cdef Py_ssize_t count = ss_base64_size(self.data + self.span.start, self.span.size)
        if count > self.max_binary_length:
            return None
        data = PyBytes_FromStringAndSize(NULL, count)
        if not ss_decode_base64(<ss_byte *>PyBytes_AS_STRING(data), count, self.data + self.span.start):
            return None
        return data

    cdef object span_as_int(self):
        cdef ss_decimal number
        cdef const ss_byte *start = self.data + self.span.start
        cdef const ss_byte *end = start + self.span.size
        if self.span.size > 20 or ss_scan_decimal(start, end, &number, True) != end:
            return None
        if not number.integer or number.cut or number.digits >> 63 or (number.negative and number.digits == 0):
            return None
        return ss_new_int(-<int64_t>number.digits if number.negative else <int64_t>number.digits)

    cdef int grow_passed(self) except -1:
        cdef Py_ssize_t capacity = 2 * self.passed_capacity + 32
        cdef void *passed = PyMem_Realloc(self.passed, capacity * sizeof(ss_span))
        if passed == NULL:
            raise MemoryError
        self.passed, self.passed_capacity = <ss_span *>passed, capacity
        return 0

    cdef int push_passed(self, Py_ssize_t first) except -1:
        for at in range(first, self.passed_count):
            self.span = self.passed[at]
            self.push(self.span_text())
        return 0
