@cython.final
cdef class Assembly:
    cdef members.MemberTable table
    cdef object finish, make_blank

    cpdef object blank(self)
    cdef object fill(self, instance, entries, extras, given)


@cython.final
cdef class Surroundings:
    cdef readonly object data, field_name, config, mode, context


@cython.final
cdef class Step:
    cdef object function, explain
    cdef tuple constants
    cdef bint skips_none

    cdef object run(self, value, data)


cdef class RecordingMaker(makers.Maker):
    cdef unknown_members.UnknownMembers unknown
    cdef Assembly assembly
    cdef members.MemberTable entries
    cdef tuple defaults, steps
    cdef object then, all_given
    cdef dict some_given
    cdef bint slots_are_plain

    @cython.locals(missing=uint64_t, one=uint64_t, index=Py_ssize_t)
    cdef object _push_with_defaults(self, Decoder decoder, Py_ssize_t base)
