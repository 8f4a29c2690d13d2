cdef class Maker:
    cdef readonly members.MemberTable table
    cdef readonly bint allocates
    cdef readonly object make_blank

    cdef object blank(self)
    cdef object begin(self, Decoder decoder)
    cdef object make(self, Decoder decoder, Py_ssize_t base, instance)


cdef class Refuser(Maker):
    cdef tuple lack


cdef class Filler(Maker):
    pass


cdef class TupleMaker(Maker):
    pass


cdef class Finisher(Filler):
    cdef tuple validators
    cdef object validation_switch, post_init

    @cython.locals(index=Py_ssize_t, validator=tuple)
    cpdef int finish(self, instance) except -1


cdef class KeywordMaker(Maker):
    cdef unknown_members.UnknownMembers unknown
    cdef object plan

    cdef dict take_values(self, Decoder decoder, Py_ssize_t base)


cdef class EntriesMaker(KeywordMaker):
    pass


cdef class Constructor(KeywordMaker):
    cdef bint is_hand_written
    cdef object positional_only


cdef class Caller(Constructor):
    pass


cdef class Assigner(Constructor):
    pass


cdef class LibraryMaker(KeywordMaker):
    cdef object build


cdef class Noting(Maker):
    cdef Maker inner
    cdef object note


cdef class ReadingCallbacks(Maker):
    cdef Maker inner
    cdef bint before, after
