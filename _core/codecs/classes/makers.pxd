from shapeshift._core.call cimport call_state
from shapeshift._core.codecs.classes cimport unknown_members
from shapeshift._core.primitives cimport members
from shapeshift._core.wire.decoder cimport Decoder

cdef object _ABSENT


cdef class Maker:
    cdef readonly members.MemberTable table
    cdef readonly bint allocates
    cdef readonly object make_blank

    @cython.final
    cdef object blank(self)
    cdef object begin(self, Decoder decoder)
    cdef object make(self, Decoder decoder, Py_ssize_t base, instance)


cdef class Filler(Maker):
    pass


cdef class TupleMaker(Maker):
    pass


cdef class Finisher(Filler):
    cdef tuple validators
    cdef object validation_switch, post_init

    @cython.locals(index=Py_ssize_t, validator=tuple, is_validated=bint)
    cpdef int finish(self, instance) except -1


cdef class KeywordMaker(Maker):
    cdef unknown_members.UnknownMembers unknown
    cdef object plan

    @cython.final
    @cython.locals(index=Py_ssize_t)
    cdef dict take_values(self, Decoder decoder, Py_ssize_t base)


cdef class EntriesMaker(KeywordMaker):
    pass


cdef class Constructor(KeywordMaker):
    cdef bint is_hand_written
    cdef object positional_only


cdef class Caller(Constructor):
    pass


cdef class LibraryMaker(KeywordMaker):
    cdef object build


cdef class ReadingCallbacks(Maker):
    cdef Maker inner
    cdef bint before, after
