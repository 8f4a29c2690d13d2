from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state
from shapeshift._core.codecs cimport member_plans
from shapeshift._core.codecs.classes cimport plans, unknown_members
from shapeshift._core.primitives cimport members
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _REQUIRED, _ABSENT


cdef class ClassCodec(codec.Codec):
    cdef readonly object cls
    cdef readonly plans.ClassPlan plan
    cdef readonly members.MemberTable table
    # The members in the order that they are written in, and their indexes in that order.
    cdef members.MemberTable written_table
    cdef tuple order
    cdef readonly bint is_complete
    cdef readonly dict indexes
    cdef unknown_members.UnknownMembers unknown
    cdef codec.Codec other_input
    # The attributes that an instance may have, if it could have others.
    cdef members.MemberTable allowed
    cdef bint is_bare, reads_simply, builds_simply, calls_simply, writes_simply, writes_sparsely
    cdef bint skips_unknown, collects, has_other_slots
    # One bit for each member: those to ask about, those that are never written, and those that always are.
    cdef int64_t doubtful, hidden, kept
    cdef public object explain_subclass

    @cython.locals(base=Py_ssize_t)
    cdef object read(self, Decoder decoder)

    @cython.locals(member=member_plans.MemberPlan)
    cdef inline object read_member(self, members.MemberTable table, Py_ssize_t index, Decoder decoder)
    @cython.locals(member=member_plans.MemberPlan)
    cdef inline int write_member(self, members.MemberTable table, Py_ssize_t index, Encoder encoder, value) except -1

    cdef object read_tagged(self, Decoder decoder, tag_name)
    @cython.locals(base=Py_ssize_t)
    cdef object read_after_tag(self, Decoder decoder, members.NameTable name, Py_ssize_t own, value)
    cdef object allocate(self, Decoder decoder)
    @cython.locals(base=Py_ssize_t)
    cdef Py_ssize_t read_members(self, Decoder decoder, tag_name) except -1
    @cython.final
    @cython.locals(table=members.MemberTable, index=Py_ssize_t, step=Py_ssize_t, expected=Py_ssize_t,
                   others=Py_ssize_t, first=Py_ssize_t, is_whole=bint)
    cdef int read_entries(self, Decoder decoder, Py_ssize_t base, Py_ssize_t own, tag_name,
                          members.NameTable had) except -1
    cdef Py_ssize_t _read_other_entry(self, Decoder decoder, name, tag_name, bint has_had_tag) except -2
    cdef Py_ssize_t _read_thoroughly(self, Decoder decoder, tag_name) except -1
    @cython.locals(index=Py_ssize_t, at=Py_ssize_t, top=Py_ssize_t, member=member_plans.MemberPlan)
    cdef object _strays(self, Decoder decoder, Py_ssize_t base, Py_ssize_t first)
    @cython.locals(index=Py_ssize_t, member=member_plans.MemberPlan, factory=member_plans.Factory)
    cdef int fill_missing(self, Decoder decoder, Py_ssize_t base, strays) except -1
    @cython.locals(plan=plans.ClassPlan)
    cdef object build(self, Decoder decoder, Py_ssize_t base, instance)
    cdef object _call(self, Decoder decoder, Py_ssize_t base)
    @cython.locals(plan=plans.ClassPlan, index=Py_ssize_t, validator=tuple, is_validated=bint)
    cpdef int finish(self, instance) except -1
    @cython.final
    @cython.locals(index=Py_ssize_t)
    cdef dict take_values(self, Decoder decoder, Py_ssize_t base)

    @cython.locals(bits=int64_t)
    cdef int write_tagged(self, Encoder encoder, value, tag_name, tag) except -1
    cdef inline int start_map(self, Encoder encoder, Py_ssize_t count, tag_name, tag) except -1
    @cython.locals(table=members.MemberTable, index=Py_ssize_t, step=Py_ssize_t)
    cdef inline int _write_all(self, Encoder encoder, value, tag_name, tag) except -1
    @cython.locals(table=members.MemberTable, member=member_plans.MemberPlan, rest=int64_t, count=Py_ssize_t,
                   step=Py_ssize_t)
    cdef int _write_some(self, Encoder encoder, value, int64_t bits, tag_name, tag) except -1
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t, chosen=list, member=member_plans.MemberPlan)
    cdef list choose_members(self, value)
    cdef int write_members(self, Encoder encoder, value, tag_name, tag) except -1
    @cython.final
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t, count=Py_ssize_t, extras=dict, waiting=list)
    cdef int write_chosen(self, Encoder encoder, value, list chosen, tag_name, tag) except -1
    @cython.final
    cdef object prepare(self, Encoder encoder, value)
    cdef object stand_in(self, Encoder encoder, value)
    @cython.locals(others=list)
    cdef int _check_state(self, value) except -1
