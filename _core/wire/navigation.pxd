cdef str _WRAPPED_TYPE, _WRAPPED_VALUE


cpdef int pass_over(Decoder decoder) except -1

cdef int _pass_over_remembering(Decoder decoder) except -1

cpdef tuple find_tag(Decoder decoder, str tag_name, bint wrappers)


cpdef bint try_read_key(Decoder decoder, step) except -1
cdef bint is_map_for(Decoder decoder, step) except -1


@cython.final
cdef class Bookmark:
    cdef bint is_usual
    cdef object own_mark
    cdef Py_ssize_t position, frame_count, depth, top
    cdef int64_t due, state

    cdef inline int put(self, Decoder decoder) except -1
    cdef int go_back(self, Decoder decoder) except -1
    cdef object as_mark(self)
