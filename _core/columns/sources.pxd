cdef class Source:
    cdef columns.ArrayBuffer validity, data
    cdef int64_t offset

    cdef inline int write(self, Encoder encoder, int64_t index) except -1
    cdef int write_present(self, Encoder encoder, int64_t at) except -1


cdef class IntegerSource(Source):
    pass


cdef class FloatSource(Source):
    pass


cdef class TimeSource(Source):
    cdef int cell
    cdef bint is_spelled
    cdef object make
    cdef Codec inner


cdef class TextSource(Source):
    cdef int width
    cdef columns.ArrayBuffer text


cdef class ChoiceSource(Source):
    cdef Source choices


cdef class ListSource(Source):
    cdef int width
    cdef Source elements

    @cython.locals(index=int64_t)
    cdef int write_present(self, Encoder encoder, int64_t at) except -1


cdef class StructSource(Source):
    cdef members.MemberTable names
    cdef tuple children


cdef class ObjectSource(Source):
    cdef list values
    cdef Codec inner


cdef class SourceCodec(codec.Codec):
    cdef Source source
    cdef int64_t written
