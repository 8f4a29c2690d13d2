from shapeshift._core cimport tokens
from shapeshift._core.primitives cimport members
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _Factory, _REQUIRED, _ABSENT


cdef class ClassCodec(codec.Codec):
    cdef readonly object cls, plan
    cdef readonly members.MemberTable table
    cdef readonly dict indexes
    cdef tuple fillers
    cdef object unknown
    cdef codec.Codec other_input
    # The attributes that an instance may have, if it could have others.
    cdef members.MemberTable allowed
    cdef bint is_bare, builds_simply, writes_simply, skips_unknown, collects, has_other_slots
    cdef public object explain_subclass

    @cython.locals(base=Py_ssize_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(table=members.MemberTable, index=Py_ssize_t, step=Py_ssize_t)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.locals(member=codec.Codec)
    cdef inline object _read_member(self, members.MemberTable table, Py_ssize_t index, Decoder decoder)
    @cython.locals(member=codec.Codec)
    cdef inline int _write_member(self, members.MemberTable table, Py_ssize_t index, Encoder encoder, value) except -1
    cdef object read_tagged(self, Decoder decoder, tag_name)
    cdef object allocate(self, Decoder decoder)
    cdef Py_ssize_t read_members(self, Decoder decoder, tag_name) except -1
    cdef object build(self, Decoder decoder, Py_ssize_t base, instance)
    @cython.locals(index=Py_ssize_t)
    cdef dict take_values(self, Decoder decoder, Py_ssize_t base)
    cdef int write_tagged(self, Encoder encoder, value, tag_name, tag) except -1
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t, chosen=list)
    cdef list choose_members(self, value)
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t, count=Py_ssize_t, extras=dict, chosen=list)
    cdef int write_members(self, Encoder encoder, value, tag_name, tag) except -1

    @cython.locals(table=members.MemberTable, base=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t,
                   expected=Py_ssize_t, missing=Py_ssize_t, others=Py_ssize_t)
    cdef inline Py_ssize_t _read_members(self, Decoder decoder, tag_name) except -1
    cdef Py_ssize_t _read_other_entry(self, Decoder decoder, tag_name) except -2
    @cython.final
    @cython.locals(index=Py_ssize_t)
    cdef int fill_missing(self, Decoder decoder, Py_ssize_t base) except -1
    cdef object stand_in(self, Encoder encoder, value)
    @cython.final
    cdef object member_value(self, Py_ssize_t index, value)
    @cython.locals(others=list)
    cdef int _check_state(self, value) except -1


cdef class PositionalCodec(ClassCodec):
    cdef public tuple by_position
    cdef public bint allows_longer

    @cython.locals(base=Py_ssize_t, position=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t)
    cdef Py_ssize_t read_members(self, Decoder decoder, tag_name) except -1
    @cython.locals(count=Py_ssize_t, position=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t, chosen=list)
    cdef int write_members(self, Encoder encoder, value, tag_name, tag) except -1


cdef class TypedDictCodec(ClassCodec):
    @cython.locals(chosen=list, found=Py_ssize_t)
    cdef list choose_members(self, value)
