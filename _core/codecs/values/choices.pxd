cdef class ChoiceCodec(codec.Codec):
    cdef dict by_wire, by_spelling
    cdef readonly dict by_whole
    cdef bint coerces
    cdef object sole
    cdef identities.IdentityTable by_identity
    cdef readonly members.NameTable names
    cdef int64_t wire_kinds
    cdef tuple wires, named
    cdef public object from_other, to_other

    @cython.locals(entry=tuple)
    cdef object read(self, Decoder decoder)
    cdef inline object _wire_of(self, value)
