cdef class Column:
    cdef readonly int width
    cdef readonly columns.ColumnBuffer data
    cdef columns.ColumnBuffer nulls

    cdef int append(self, value) except -1
    @cython.final
    cdef int append_null(self) except -1
    cdef int append_blank(self) except -1
    @cython.final
    cdef int truncate(self, Py_ssize_t length) except -1
    cdef int truncate_contents(self, Py_ssize_t length) except -1
    cdef list take_data(self)


@cython.final
cdef class Inlet:
    cdef readonly Column column
    cdef readonly object prepare, absent

    cpdef int add(self, value) except -1


cdef class BoolColumn(Column):
    pass


cdef class IntegerColumn(Column):
    cdef object label, minimum, maximum


cdef class FloatColumn(Column):
    pass


cdef class FixedColumn(Column):
    pass


cdef class ChoiceColumn(Column):
    cdef readonly list choices
    cdef readonly dict indexes
    cdef list added_at

    @cython.final
    cdef int append_index(self, Py_ssize_t index) except -1


@cython.final
cdef class Gauge:
    cdef readonly Py_ssize_t enough
    cdef public bint is_full


cdef class RaggedColumn(Column):
    cdef columns.ColumnBuffer ends


cdef class TextColumn(RaggedColumn):
    cdef bint is_binary


cdef class ListColumn(RaggedColumn):
    cdef Inlet element
    cdef bint is_map


@cython.final
cdef class Field:
    cdef readonly object source, step
    cdef readonly Inlet inlet


cdef class StructColumn(Column):
    cdef tuple children, fields
    cdef object choose

    @cython.final
    cdef int end_value(self) except -1
