"""The output buffer. writer.py is the twin, and documents the interface."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.dict cimport PyDict_Next
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.ref cimport Py_CLEAR, Py_INCREF
from cpython.unicode cimport PyUnicode_Compare, PyUnicode_GetLength

from shapeshift._core.primitives.kernels cimport (
    ss_encode_base64, ss_encode_text, ss_is_encoded_often, ss_new_ascii, ss_resize_bytes, ss_scratch_reserve,
    ss_trim_bytes,
)

from shapeshift._core import messages

cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(object value)
    const char *keep_utf8 "PyUnicode_AsUTF8AndSize" (object text, Py_ssize_t *size) except NULL

cdef enum:
    LARGEST_GROWTH = 16
    CHUNK = 1024
    NUMBERS_AT_ONCE = 64
    KEPT_SCRATCH = 64 * 1024

cdef enum:
    # So many are sorted by insertion.
    FEW_ENTRIES = 32

ctypedef struct Entry:
    PyObject *key
    PyObject *value
    int head


cdef class Writer(Bounds):
    def __cinit__(self):
        self.writing = True
        self.discard()

    def __dealloc__(self):
        cdef int at
        for at in range(KEPT_NAMES if self.kept_names != NULL else 0):
            Py_CLEAR(self.kept_names[at].text)
        PyMem_Free(self.kept_names)
        Py_CLEAR(self.large)
        PyMem_Free(self.encoded.bytes)

    cdef int grow(self, Py_ssize_t more) except -1:
        cdef Py_ssize_t size = self.cursor - self.start
        if more > PY_SSIZE_T_MAX // 4 - size:
            raise MemoryError
        # Outputs tend to repeat their size. Steps that lead to it copy little, and cost a small output little.
        cdef Py_ssize_t capacity = max(size + more, self.last_size)
        while capacity // LARGEST_GROWTH >= size + more:
            capacity //= LARGEST_GROWTH
        capacity = max(capacity + capacity // 32 + 256, 2 * size)
        if self.large == NULL:
            large = PyBytes_FromStringAndSize(NULL, capacity)
            memcpy(PyBytes_AS_STRING(large), self.start, size)
            Py_INCREF(large)
            self.large = <PyObject *>large
        else:
            # A failed resize frees the old bytes.
            self.start = self.cursor = self.limit = self.small
            ss_resize_bytes(&self.large, capacity)
        self.start = <ss_byte *>PyBytes_AS_STRING(<object>self.large)
        self.cursor = self.start + size
        self.limit = self.start + capacity
        return 0

    cdef int encode(self, text) except -1:
        if text is self.encoded_text:
            return 0
        cdef Py_ssize_t length = PyUnicode_GetLength(text), start = 0, count
        cdef int surrogates = 0
        self.encoded_text = None
        self.encoded.size = 0
        while start < length:
            count = min(length - start, <Py_ssize_t>CHUNK)
            ss_scratch_reserve(&self.encoded, 4 * count)
            self.encoded.size += ss_encode_text(self.encoded.bytes + self.encoded.size, text, start, count, &surrogates)
            start += count
        if surrogates:
            raise messages.lone_surrogate(text)
        self.encoded_text = text
        if ss_is_encoded_often(text, self.encoded.size):
            keep_utf8(text, NULL)
        return 0

    cdef int put_escaped_rest(self, const ss_byte *source, Py_ssize_t size, tuple escapes) except -1:
        # Starts at a stop, and leaves room for the two bytes that end the string.
        cdef Py_ssize_t plain
        cdef bytes escape
        while size:
            escape = escapes[source[0]]
            self.reserve(len(escape) + size + 2)
            ss_copy(self.cursor, escape, len(escape))
            self.cursor += len(escape)
            plain = ss_copy_plain_run(self.cursor, source + 1, size - 1)
            self.cursor += plain
            source += plain + 1
            size -= plain + 1
        return 0

    cdef int put_new_name(self, text, tuple escapes, int then) except -1:
        cdef Py_ssize_t start = self.written_size()
        self.put_quoted(text, escapes, then)
        # The names of records are shared by all of them. Keys that are data are not, and are never kept.
        if Py_REFCNT(text) < 8 or self.written_size() - start > 32:
            return 0
        if self.kept_names == NULL:
            self.kept_names = <KeptName *>PyMem_Calloc(KEPT_NAMES, sizeof(KeptName))
            if self.kept_names == NULL:
                raise MemoryError
        cdef KeptName *kept = self.place_of_name(text)
        Py_CLEAR(kept.text)
        Py_INCREF(text)
        kept.text, kept.size = <PyObject *>text, self.written_size() - start
        ss_copy(kept.quoted, self.start + start, kept.size)
        return 0

    cdef void discard(self) noexcept:
        Py_CLEAR(self.large)
        if unlikely(self.encoded.size):
            self.encoded_text = None
            self.encoded.size = 0
            if self.encoded.capacity > KEPT_SCRATCH:
                PyMem_Free(self.encoded.bytes)
                self.encoded.bytes = NULL
                self.encoded.capacity = 0
        self.start = self.cursor = self.small
        self.limit = self.small + SMALL_OUTPUT

    cpdef bytes take_output(self):
        cdef Py_ssize_t size = self.cursor - self.start
        if self.large == NULL:
            self.cursor = self.start
            return PyBytes_FromStringAndSize(<char *>self.start, size)
        self.last_size = size
        self.start = self.cursor = self.limit = self.small
        ss_trim_bytes(&self.large, size)
        output = <bytes>self.large
        self.discard()
        return output

    cpdef Py_ssize_t output_size(self) noexcept:
        return self.cursor - self.start

    cdef bytes take_since(self, Py_ssize_t size):
        cdef ss_byte *end = self.cursor
        self.truncate(size)
        return PyBytes_FromStringAndSize(<char *>self.cursor, end - self.cursor)

    cpdef int truncate(self, Py_ssize_t size) except -1:
        self.cursor = self.start + min(max(size, 0), self.cursor - self.start)
        return 0

    cpdef int put_bytes(self, data) except -1:
        cdef Py_buffer view
        PyObject_GetBuffer(data, &view, PyBUF_SIMPLE)
        try:
            self.reserve(view.len)
            ss_copy(self.cursor, <const ss_byte *>view.buf, view.len)
            self.cursor += view.len
        finally:
            PyBuffer_Release(&view)
        return 0

    cdef Py_ssize_t put_numbers(self, NumberBuffer buffer, Py_ssize_t at, Py_ssize_t stop, int then) except -1:
        cdef const char *words = b"false\0\0\0true\0\0\0\0"
        cdef bint is_float = buffer.is_float, is_true
        cdef Py_ssize_t width = buffer.width, until
        cdef ss_byte *to
        cdef double value
        stop = min(stop, buffer.count)
        while 0 <= at < stop:
            until = min(stop, at + NUMBERS_AT_ONCE)
            self.reserve((until - at) * SS_NUMBER_ROOM)
            to = self.cursor
            while at < until:
                if is_float:
                    value = buffer.float_at(at)
                    if unlikely(value - value != 0):
                        self.cursor = to
                        return at
                    to = ss_format_single(to, <float>value) if width == 4 else ss_format_double(to, value)
                elif width == 8:
                    to = ss_format_integer(to, buffer.int_at(at))
                else:
                    # With no branch, which would be as good as random.
                    is_true = buffer.int_at(at) != 0
                    memcpy(to, words + 8 * is_true, 8)
                    to += 5 - is_true
                to[0] = <ss_byte>then
                to += 1
                at += 1
            self.cursor = to
        return at

    cdef int put_base64(self, data) except -1:
        cdef Py_buffer view
        PyObject_GetBuffer(data, &view, PyBUF_SIMPLE)
        try:
            self.check_binary_length(view.len)
            self.reserve(<size_t>view.len // 3u * 4u + 4u)
            self.cursor = ss_encode_base64(self.cursor, <const ss_byte *>view.buf, view.len)
        finally:
            PyBuffer_Release(&view)
        return 0

    cdef str spelling_text(self):
        return <str>ss_new_ascii(self.spelling, self.spelling_size)

    cdef list sorted_entries(self, dict entries):
        cdef Py_ssize_t count = len(entries), position = 0, at, filled = 0
        if count > FEW_ENTRIES:
            return [part for name in sorted(entries) for part in (name, entries[name])]
        # Making the list can run the collector, and so any code. Nothing after it does.
        cdef list parts = PyList_New(2 * count)
        if len(entries) != count:
            return self.sorted_entries(entries)
        cdef Entry found[FEW_ENTRIES]
        cdef Entry entry
        while PyDict_Next(entries, &position, &entry.key, &entry.value):
            entry.head, at = head_of(<object>entry.key), filled
            while at > 0 and comes_before(&entry, &found[at - 1]):
                found[at] = found[at - 1]
                at -= 1
            found[at] = entry
            filled += 1
        for at in range(count):
            Py_INCREF(<object>found[at].key)
            Py_INCREF(<object>found[at].value)
            PyList_SET_ITEM(parts, 2 * at, <object>found[at].key)
            PyList_SET_ITEM(parts, 2 * at + 1, <object>found[at].value)
        return parts


cdef inline int head_of(text) noexcept:
    """The first two bytes of a str's UTF-8, or -1 if that is not at hand."""
    cdef Py_ssize_t size = 0
    cdef const ss_byte *source = ss_text_utf8(text, &size)
    return -1 if source == NULL or size < 2 else source[0] << 8 | source[1]


cdef inline bint comes_before(const Entry *one, const Entry *other) noexcept:
    if one.head != other.head and one.head | other.head >= 0:
        return one.head < other.head
    return PyUnicode_Compare(<object>one.key, <object>other.key) < 0
