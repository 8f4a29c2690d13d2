cdef class ListCodec(codec.Codec):
    cdef readonly codec.Codec element

    cdef list read_items(self, Decoder decoder, list items)
    cdef list read_rest(self, Decoder decoder, Py_ssize_t base, list items)
    cdef int write_items(self, Encoder encoder, list items, owner) except -1


cdef int write_tuple(Encoder encoder, members.MemberTable table, value) except -1
cdef int _write_rest(Encoder encoder, members.MemberTable table, tuple items, Py_ssize_t index, value) except -1
cpdef object plain_copy(Encoder encoder, value, cls, label)
cpdef int64_t container_kinds(int64_t kind, int64_t element_kinds) noexcept


cdef class CollectionCodec(ListCodec):
    cdef readonly object cls
    cdef members.MemberTable table
    cdef public object accepts, maxlen
    cdef public key_checks.KeyChecks checks
    cdef public Ordering ordering
    cdef public bint freezes_elements


cdef class TupleCodec(codec.Codec):
    cdef tuple items
    cdef members.MemberTable table
