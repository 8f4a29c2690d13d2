@cython.final
@cython.freelist(16)
cdef class Entry:
    cdef readonly int64_t number
    cdef public object value, slot
    cdef bint is_open, awaited, is_pending
    cdef list waits_for, calls


cdef Entry new_entry(int64_t number, value, slot)


@cython.final
cdef class ReadTable:
    cdef readonly int64_t count
    cdef int64_t in_order
    cdef list values, slots
    cdef dict places

    cpdef int64_t place_of(self, int64_t number) except -1
    cpdef Entry find(self, int64_t number)
    cdef Entry add(self, int64_t number, value, slot)
    cdef int finish(self, Entry entry) except -1
    cdef Entry pop(self)


cdef class Graph:
    cdef readonly identities.IdentityTable written
    cdef readonly ReadTable read
    cdef readonly dict skipped, nodes, checked, unplaced
    cdef public bint allows_cycles, needs_trial, may_cut, starts_in_parts, is_late
    cdef readonly set unmade
    cdef public object named
    cdef public object make_decoder
    cdef int64_t barrier, latest_number, resumed, suspending, uses, partial, partial_again
    cdef Entry latest, top, filling
    cdef readonly Entry current
    cdef object barrier_name
    cdef Py_ssize_t awaited, levels, instances, needs_whole, filled
    cdef list when_whole_calls, late_calls, end_calls, cuts, pending, unindexed, unread
    cdef dict readers
    cdef bint has_calls, reaches_open

    cdef bint try_clear(self) except -1
    cpdef finish_reading(self)
    cpdef define_blank(self, int64_t number, value)
    cpdef bint is_unfinished(self) except -1
    cdef int wait_for(self, Entry entry) except -1
    cdef tuple checkpoint(self)
    cdef roll_back(self, tuple checkpoint)
    cdef int run(self, list calls) except -1
