from shapeshift._core.codecs.omission cimport Omission
from shapeshift._core.wire.codec cimport Codec


@cython.final
cdef class Factory:
    cdef readonly object make
    cdef readonly bint is_built_in


@cython.final
cdef class MemberPlan:
    cdef public Codec codec
    cdef public Omission omit
    cdef public object attribute, name, aliases, filler, parameter, take
    cdef public bint assigned, written, leads


@cython.final
cdef class ClassPlan:
    cdef public object cls, members, post_init, positional_only, accounted_for, ignored, type_names, unwritable
    cdef public object state, blank, build, also_takes, other_input, validation_switch
    cdef public tuple validators
    cdef public MemberPlan catch_all
    cdef public bint direct, allocates, hand_written, refuse_unknown, is_closed, tracked, sorts, is_thorough, is_state
    cdef public bint before_write, after_write, before_read, after_read
