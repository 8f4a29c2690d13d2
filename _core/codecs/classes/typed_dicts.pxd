from shapeshift._core.primitives cimport members

cdef class EntrySelection(writing.Selection):
    cdef object label, plan

    @cython.locals(found=Py_ssize_t, member=member_plans.MemberPlan)
    cdef list choose(self, value)


cdef class TypedDictCodec(classes.ClassCodec):
    cdef bint writes_entries, cuts
    cdef Py_ssize_t last_required

    cdef int _write_entries(self, Encoder encoder, dict entries, tag_name, tag) except -1
