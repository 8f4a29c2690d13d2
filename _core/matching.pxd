from shapeshift._core.wire.decoder cimport Decoder

@cython.final
cdef class Level:
    cdef readonly object step, key, start
    cdef readonly bint is_map, has_matched
    cdef readonly Py_ssize_t index


cdef class MatchReader(records.RecordReader):
    cdef tuple levels
    cdef Py_ssize_t opened
    cdef readonly bint is_at_value, is_wanted, is_over
    cdef navigation.Bookmark key_start

    cpdef bint is_at_match(self) except -1
    cpdef bint advance(self) except -1
    cpdef bint move(self, bint may_be_short) except -1
    @cython.locals(level=Level, is_wanted=bint)
    cdef bint _reach_child(self, bint may_be_short) except -1
    @cython.locals(level=Level)
    cdef bint _enter(self, bint may_be_short) except -1
    cdef int _leave(self, Level level) except -1
    cdef bint _skip(self, bint may_be_short) except -1
    cpdef int pass_value(self) except -1


cdef class EntryReader(MatchReader):
    cdef object keys, key, key_fault

    cdef int _take_key(self, Level level) except -1
