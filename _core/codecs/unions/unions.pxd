cdef class CasesCodec(subclasses.TaggingCodec):
    cdef dict candidates
    cdef probes.Probes spare
    cdef identities.IdentityTable by_declared

    cdef tuple cases_for(self, value)
    cdef tuple decide(self, Encoder encoder, value)
    cdef int write_by_decision(self, Encoder encoder, value) except -1
    cdef int write_case(self, Encoder encoder, value, case, bint tagged) except -1
    cdef tuple rehearse(self, Encoder encoder, value, tuple order)


cdef class UnionCodec(CasesCodec):
    cdef readonly tuple cases
    cdef tuple by_token, sole_by_token
    cdef dict rankings, decisive, bare_by_class, rivals_by_class, variants_in
    cdef set own_tags
    cdef rivals.Rivals known_rivals
    cdef frozenset known_names, literal_names
    cdef bint rehearses, surveys

    @cython.locals(variant=subclasses.Variant, token=int)
    cdef object read(self, Decoder decoder)
    @cython.locals(variant=subclasses.Variant, order=tuple)
    cdef object read_in_doubt(self, Decoder decoder, int token)

    @cython.locals(known=rivals.Rivals)
    cdef int write(self, Encoder encoder, value) except -1
    cpdef bint reads_back(self, Decoder probe, case, value) except -1


cdef class TaggedUnionCodec(CasesCodec):
    cdef public object member
    cdef dict variants

    cdef inline int _write_variant(self, Encoder encoder, value, subclasses.Variant variant) except -1
    @cython.locals(variant=subclasses.Variant)
    cpdef subclasses.Variant variant_named(self, tag)
