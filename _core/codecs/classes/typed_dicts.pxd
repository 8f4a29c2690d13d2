from shapeshift._core.call cimport call_state
from shapeshift._core.codecs cimport member_plans
from shapeshift._core.codecs.classes cimport classes
from shapeshift._core.primitives cimport members
from shapeshift._core.wire.encoder cimport Encoder

cdef object _ABSENT


cdef class TypedDictCodec(classes.ClassCodec):
    cdef bint writes_entries
    cdef Py_ssize_t last_required

    @cython.locals(table=members.MemberTable, member=member_plans.MemberPlan, index=Py_ssize_t, step=Py_ssize_t,
                   count=Py_ssize_t, found=Py_ssize_t)
    cdef int _write_entries(self, Encoder encoder, dict entries, tag_name, tag) except -1
    @cython.locals(chosen=list, found=Py_ssize_t, member=member_plans.MemberPlan)
    cdef list choose_members(self, value)
    cdef int _refuse_other_keys(self, entries) except -1
