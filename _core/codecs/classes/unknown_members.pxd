@cython.final
cdef class UnknownMembers:
    cdef str label
    cdef readonly object plan, collector
    cdef readonly Codec codec
    cdef bint escapes_keys, collects, passes_unread, are_written
    cdef frozenset taken_names
    cdef MemberTable holder
    cdef list declared
    cdef object hides

    cdef object read(self, Decoder decoder, name, bint is_tag)
    cdef dict collected(self, dict entries)
    cdef dict to_write(self, instance, tag_name, tag)
    cdef int write(self, Encoder encoder, name, dict entries) except -1
