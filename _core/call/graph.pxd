cdef class Graph:
    cdef readonly identities.IdentityTable written
    cdef readonly read_table.ReadTable read
    cdef readonly dict skipped, nodes, checked, unplaced
    cdef public bint allows_cycles, needs_trial, may_cut, starts_in_parts
    cdef public object make_decoder
    cdef int64_t barrier, latest_number, resumed, suspending, uses, partial, partial_again
    cdef read_table.Entry latest, top, current, filling
    cdef object barrier_name
    cdef Py_ssize_t awaited, levels, instances, needs_whole, filled
    cdef list when_whole_calls, late_calls, end_calls, cuts, pending, unindexed, unread
    cdef dict readers
    cdef bint has_calls, reaches_open

    cpdef define_early(self, int64_t number, value)
    cpdef define_blank(self, int64_t number, value)
    cpdef bint is_unfinished(self) except -1
    cdef int wait_for(self, read_table.Entry entry) except -1
    cdef tuple checkpoint(self)
    cdef roll_back(self, tuple checkpoint)
    cdef int run(self, list calls) except -1
