from shapeshift._core.call cimport call_state
from shapeshift._core.codecs cimport member_plans
from shapeshift._core.codecs.classes cimport classes, writing
from shapeshift._core.primitives cimport members
from shapeshift._core.wire.encoder cimport Encoder

cdef object _ABSENT


cdef class EntrySelection(writing.Selection):
    cdef object label, plan

    @cython.locals(found=Py_ssize_t, member=member_plans.MemberPlan)
    cdef list choose(self, value)


cdef class TypedDictCodec(classes.ClassCodec):
    cdef bint writes_entries
    cdef Py_ssize_t last_required

    @cython.locals(table=members.MemberTable, member=member_plans.MemberPlan, index=Py_ssize_t, step=Py_ssize_t,
                   count=Py_ssize_t, found=Py_ssize_t)
    cdef int _write_entries(self, Encoder encoder, dict entries, tag_name, tag) except -1
