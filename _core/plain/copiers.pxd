cdef class Copier:
    cdef int64_t kinds

    cdef object copy(self, reading.PlainDecoder source, item, Py_ssize_t depth)


cdef class ExactCopier(Copier):
    cdef object cls


cdef class OptionalCopier(Copier):
    cdef Copier inner


cdef class ChoiceCopier(Copier):
    cdef dict by_wire


cdef class CheckedCopier(Copier):
    cdef Copier inner
    cdef constraints.Checks checks


cdef class FlagCopier(Copier):
    cdef object flags_of


cdef class RowCopier(Copier):
    cdef type cls
    cdef tuple parts
    cdef bint is_fixed


cdef class SetCopier(Copier):
    cdef bint is_frozen
    cdef int64_t element_kinds


cdef class EntriesCopier(Copier):
    cdef Copier key, element


cdef bint has_room(reading.PlainDecoder source, Py_ssize_t count, Py_ssize_t depth) noexcept
cdef object copy_part(Copier copier, reading.PlainDecoder source, item, Py_ssize_t depth)
