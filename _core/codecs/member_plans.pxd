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
