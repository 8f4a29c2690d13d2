"""The stack on which values wait for their containers. stack.py is the twin, and documents the interface."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_XDECREF
from libc.stdint cimport uint64_t

from shapeshift._core.primitives.kernels cimport ss_forget_templates, ss_pause_collection, ss_resume_collection

from shapeshift._core import messages


cdef class ValueStack(Bounds):
    def __cinit__(self):
        self.templates = <ss_template_cache *>PyMem_Calloc(1, sizeof(ss_template_cache))
        if self.templates == NULL:
            raise MemoryError
        self.grow(1)

    def __dealloc__(self):
        while self.top:
            self.top -= 1
            Py_XDECREF(self.items[self.top])
        if self.templates != NULL:
            ss_forget_templates(self.templates)
        PyMem_Free(self.templates)
        PyMem_Free(self.items)

    cdef int grow(self, Py_ssize_t more) except -1:
        cdef Py_ssize_t capacity = self.top + self.top // 2 + more + 64
        cdef void *items = PyMem_Realloc(self.items, capacity * sizeof(PyObject *))
        if items == NULL:
            raise MemoryError
        self.items = <PyObject **>items
        self.capacity = capacity
        return 0

    cdef void drop(self, Py_ssize_t base) noexcept:
        while self.top > base:
            self.top -= 1
            Py_XDECREF(self.items[self.top])

    cdef list extend_list(self, Py_ssize_t base, list items):
        self.check_count(len(items) + self.top - base)
        for at in range(base, self.top):
            items.append(<object>self.items[at])
        self.drop(base)
        return items

    cdef dict extend_dict(self, Py_ssize_t base, dict entries):
        cdef Py_ssize_t at, size
        if entries is None:
            entries = {}
        self.check_count(len(entries) + ((self.top - base) >> 1))
        for at in range(base, self.top - 1, 2):
            size = len(entries)
            entries[<object>self.items[at]] = <object>self.items[at + 1]
            if len(entries) == size and not self.last_key_wins:
                raise messages.duplicate_key(<object>self.items[at])
        self.drop(base)
        return entries

    cdef int check_distinct(self, Py_ssize_t base, Py_ssize_t stride) except -1:
        cdef uint64_t seen = 0, bit
        cdef Py_ssize_t count = (self.top - base) // stride, at, earlier
        cdef set names = set() if count > 64 else None
        for at in range(count):
            name = <object>self.items[base + at * stride]
            if names is not None:
                names.add(name)
                if len(names) <= at:
                    raise messages.duplicate_key(name)
                continue
            # One bit for each hash, so that most names are compared with none.
            bit = <uint64_t>1 << (hash(name) & 63)
            for earlier in range(at if seen & bit else 0):
                if <str>name == <str>self.items[base + earlier * stride]:
                    raise messages.duplicate_key(name)
            seen |= bit
        return 0

    cdef bint pause_collection(self) noexcept:
        return ss_pause_collection(self)

    cdef void resume_collection(self) noexcept:
        ss_resume_collection()
