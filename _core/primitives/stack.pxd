from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.set cimport PySet_Add, PySet_GET_SIZE

from shapeshift._core.primitives.bounds cimport Bounds
from shapeshift._core.primitives.kernels cimport (
    likely, ss_dict_from_template, ss_empty_set, ss_list_of, ss_template_cache, ss_tuple_of, unlikely,
)


cdef class ValueStack(Bounds):
    # items[:top] are owned references, or NULL in a reserved place. Every `base` is an earlier `top`.
    cdef PyObject **items
    cdef Py_ssize_t capacity
    cdef ss_template_cache *templates
    cdef Py_ssize_t top
    cdef public bint last_key_wins

    cdef int grow(self, Py_ssize_t more) except -1
    cdef void drop(self, Py_ssize_t base) noexcept
    cdef list extend_list(self, Py_ssize_t base, list items)
    cdef dict extend_dict(self, Py_ssize_t base, dict entries)
    cdef int check_distinct(self, Py_ssize_t base, Py_ssize_t stride) except -1
    @cython.final
    cdef bint pause_collection(self) noexcept
    @cython.final
    cdef void resume_collection(self) noexcept

    cdef inline int push(self, object value) except -1:
        if unlikely(self.top == self.capacity):
            self.grow(1)
        self.items[self.top] = <PyObject *>value
        self.top += 1
        Py_INCREF(value)
        return 0

    cdef inline Py_ssize_t reserve(self, Py_ssize_t count) except -1:
        cdef Py_ssize_t base = self.top, at
        if unlikely(self.capacity - base < count):
            self.grow(count)
        for at in range(base, base + count):
            self.items[at] = NULL
        self.top = base + count
        return base

    cdef inline bint is_filled(self, Py_ssize_t at) noexcept:
        return self.items[at] != NULL

    cdef inline void fill(self, Py_ssize_t at, object value) noexcept:
        self.items[at] = <PyObject *>value
        Py_INCREF(value)

    cdef inline object held(self, Py_ssize_t at):
        return <object>self.items[at]

    cdef inline list gather_list(self, Py_ssize_t base, list items):
        if unlikely(items is not None):
            return self.extend_list(base, items)
        self.check_count(self.top - base)
        fresh = <list>ss_list_of(self.items + base, self.top - base)
        self.top = base
        return fresh

    cdef inline object gather_tuple(self, Py_ssize_t base, type cls):
        fresh = ss_tuple_of(<PyTypeObject *>cls, self.items + base, self.top - base)
        self.top = base
        return fresh

    cdef inline dict gather_dict(self, Py_ssize_t base, dict entries):
        cdef Py_ssize_t count = (self.top - base) >> 1
        if likely(entries is None):
            self.check_count(count)
            fresh = ss_dict_from_template(self.templates, self.items + base, count)
            if fresh is not None:
                self.top = base
                return <dict>fresh
        return self.extend_dict(base, entries)

    cdef inline object begin_set(self, bint frozen):
        return ss_empty_set(frozen)

    cdef inline Py_ssize_t add_to_set(self, members, item) except -1:
        PySet_Add(members, item)
        return PySet_GET_SIZE(members)

    cdef inline object end_set(self, members, bint frozen):
        return members
