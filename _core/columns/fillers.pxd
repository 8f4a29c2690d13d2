cdef members.NameTable _NO_NAMES


cdef class Filler:
    cdef readonly Codec inner
    cdef readonly builders.Inlet inlet
    cdef readonly int cell
    cdef builders.Column column
    cdef columns.ColumnBuffer target

    cdef inline int fill(self, Decoder decoder) except -1
    cdef int read(self, Decoder decoder) except -1


cdef class NullFiller(Filler):
    cdef Filler other


cdef class TimeFiller(Filler):
    pass


cdef class ChoiceFiller(Filler):
    cdef builders.ChoiceColumn choices
    cdef members.NameTable names
    cdef tuple indexes


cdef class ListFiller(Filler):
    cdef Filler element


cdef class MapFiller(ListFiller):
    cdef builders.StructColumn pairs
    cdef builders.TextColumn keys


cdef class RowFiller(Filler):
    cdef builders.StructColumn records
    cdef tuple parts


cdef class RecordFiller(RowFiller):
    cdef members.MemberTable table
    cdef columns.CellTable cells
    cdef bint skips_unknown

    @cython.final
    @cython.locals(index=Py_ssize_t)
    cdef int read_members(self, Decoder decoder, members.NameTable tag) except -1


cdef class CasesFiller(Filler):
    cdef members.NameTable name, tags
    cdef tuple cases
    cdef builders.Column tag_column


cdef int _note_name(Decoder decoder, name) except -1
cdef int _check_names(Decoder decoder, Py_ssize_t base, Py_ssize_t first) except -1
cdef object _made(value)
