from libc.stdint cimport int64_t

from shapeshift._core.call cimport call_state
from shapeshift._core.codecs cimport member_plans
from shapeshift._core.primitives cimport members
from shapeshift._core.wire.encoder cimport Encoder

cdef object _ABSENT


cdef class Selection:
    cdef members.MemberTable table

    @cython.locals(member=member_plans.MemberPlan)
    cdef object item_of(self, Py_ssize_t index, value)
    @cython.locals(index=Py_ssize_t, chosen=list, member=member_plans.MemberPlan)
    cdef list choose(self, value)
    cdef int64_t bits(self, value) except -2


cdef class SparseSelection(Selection):
    cdef int64_t doubtful, hidden

    @cython.locals(table=members.MemberTable, member=member_plans.MemberPlan, bits=int64_t, rest=int64_t)
    cdef int64_t bits(self, value) except -2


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
