from shapeshift._core.codecs cimport member_plans


@cython.final
cdef class ClassPlan:
    cdef public object cls, members, post_init, positional_only, accounted_for, ignored, type_names, unwritable
    cdef public object state, blank, build, also_takes, other_input, validation_switch
    cdef public tuple validators
    cdef public member_plans.MemberPlan catch_all
    cdef public bint direct, allocates, hand_written, refuse_unknown, is_closed, tracked, sorts, gathers_faults, is_state
    cdef public bint before_write, after_write, before_read, after_read
