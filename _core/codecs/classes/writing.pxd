cdef class Selection:
    cdef members.MemberTable table

    cdef object item_of(self, Py_ssize_t index, value)
    cdef list choose(self, value)
    cdef int64_t bits(self, value) except -2


cdef class SparseSelection(Selection):
    cdef int64_t doubtful, hidden


cdef class Guard:
    cdef str reason

    cdef int check(self, value) except -1


cdef class StateGuard(Guard):
    cdef members.MemberTable table
    cdef tuple other_slots
    cdef object allowed, refuse


@cython.final
cdef class WritingCallbacks:
    cdef bint before, after

    cdef int begin(self, Encoder encoder, value) except -1
    cdef int end(self, Encoder encoder) except -1
