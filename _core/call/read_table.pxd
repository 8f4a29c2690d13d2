@cython.final
@cython.freelist(16)
cdef class Entry:
    cdef readonly int64_t number
    cdef readonly object value, slot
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
