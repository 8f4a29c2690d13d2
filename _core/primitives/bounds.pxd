from libc.stdint cimport int64_t, uintptr_t

from shapeshift._core.primitives.kernels cimport (
    PyUnicode_GET_LENGTH, ss_int_value, ss_stack_floor, ss_stack_pointer, unlikely,
)
from shapeshift._core.tokens cimport Kind

cdef enum:
    FIRST_WATCHED = 16


cdef class Bounds:
    cdef readonly Py_ssize_t depth
    cdef readonly bint writing
    cdef readonly Py_ssize_t max_depth, max_collection_length, max_string_length, max_binary_length, max_hash_collisions
    cdef readonly Py_ssize_t max_aliased_values
    cdef public object call
    cdef public bint takes_any_keys
    cdef uintptr_t stack_floor
    # The depth at which `enter` next takes a closer look, and the stack that was left at the first.
    cdef Py_ssize_t watched_depth
    cdef uintptr_t first_room
    cdef readonly bint went_deep

    cpdef apply_limits(self, limits)
    cpdef inherit(self, Bounds outer)
    cpdef join_call(self, Bounds outer)
    cdef int end_call(self) except -1
    cdef int fail_stack(self) except -1
    cdef int watch_depth(self) except -1
    cdef int fail_count(self) except -1
    cdef int fail_string(self) except -1
    cpdef int check_binary_length(self, Py_ssize_t length) except -1

    cdef inline void begin_nesting(self) noexcept:
        self.depth = 0
        self.watched_depth = min(self.max_depth, <Py_ssize_t>FIRST_WATCHED)
        self.went_deep = False
        self.find_stack()

    cdef inline void find_stack(self) noexcept:
        self.stack_floor = ss_stack_floor()

    cdef inline int check_stack(self) except -1:
        if unlikely(ss_stack_pointer() < self.stack_floor):
            self.fail_stack()
        return 0

    cdef inline int enter(self) except -1:
        if unlikely(self.depth >= self.watched_depth or ss_stack_pointer() < self.stack_floor):
            self.watch_depth()
        self.depth += 1
        return 0

    cdef inline void leave(self) noexcept:
        self.depth -= 1

    cdef inline bint is_scalar_of(self, item, int64_t kinds) noexcept:
        if type(item) is str:
            return kinds & Kind.STR != 0 and PyUnicode_GET_LENGTH(item) <= self.max_string_length
        if type(item) is int:
            return kinds & Kind.INT != 0
        if type(item) is float:
            return kinds & Kind.FLOAT != 0
        return kinds & Kind.NONE != 0 if item is None else type(item) is bool and kinds & Kind.BOOL != 0

    cdef inline bint has_own_hash(self, key) noexcept:
        cdef int64_t value = 0
        return type(key) is str or (type(key) is int and ss_int_value(key, &value) and -1 <= value >> 59 <= 0)

    cdef inline int check_count(self, Py_ssize_t count) except -1:
        if unlikely(count > self.max_collection_length):
            self.fail_count()
        return 0

    cdef inline int check_string_length(self, Py_ssize_t length) except -1:
        if unlikely(length > self.max_string_length):
            self.fail_string()
        return 0
