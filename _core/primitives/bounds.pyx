"""Limits and nesting. bounds.py is the twin, and documents the interface."""

from shapeshift._core import messages


cdef class Bounds:
    cpdef apply_limits(self, limits):
        self.max_depth = limits.max_depth
        self.max_collection_length = limits.max_collection_length
        self.max_string_length = limits.max_string_length
        self.max_binary_length = limits.max_binary_length
        self.max_hash_collisions = limits.max_hash_collisions
        self.max_aliased_values = limits.max_aliased_values
        self.watched_depth = min(self.max_depth, <Py_ssize_t>FIRST_WATCHED)

    cpdef inherit(self, Bounds outer):
        self.apply_limits(outer)
        self.depth = outer.depth
        self.find_stack()
        self.join_call(outer)

    cpdef join_call(self, Bounds outer):
        self.call = None if outer.call is None else outer.call.branch()

    cdef int end_call(self) except -1:
        call, self.call = self.call, None
        call.end()
        return 0

    cdef int fail_stack(self) except -1:
        raise messages.out_of_stack()

    cdef int watch_depth(self) except -1:
        self.check_stack()
        if self.depth >= self.max_depth:
            raise messages.too_deep(self.max_depth)
        cdef uintptr_t room = ss_stack_pointer() - self.stack_floor
        if self.watched_depth == FIRST_WATCHED:
            self.first_room = room
        if self.writing and not self.went_deep:
            self.went_deep = room < self.first_room // 8 * 7 or messages.is_deep_in_python()
        self.watched_depth = min(self.depth + 8, self.max_depth) if self.writing else self.max_depth
        return 0

    cdef int fail_count(self) except -1:
        raise messages.too_many(self.max_collection_length)

    cdef int fail_string(self) except -1:
        raise messages.string_too_long(self.max_string_length)

    cpdef int check_binary_length(self, Py_ssize_t length) except -1:
        if length > self.max_binary_length:
            raise messages.binary_too_long(self.max_binary_length)
        return 0
