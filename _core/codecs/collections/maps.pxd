cdef members.NameTable _NO_NAMES


cdef class DictCodec(codec.Codec):
    cdef readonly codec.Codec element

    cdef int write_entries(self, Encoder encoder, dict entries, owner) except -1


cdef class MapCodec(codec.Codec):
    cdef readonly codec.Codec key, element
    cdef readonly str style
    cdef public object cls, make, accepts, key_token, check_factory
    cdef public key_checks.KeyChecks checks
    cdef public Ordering ordering
    cdef public bint escapes_keys, reads_pairs, freezes_keys, keeps_key_types, gathers_faults, is_frozen
    cdef DictCodec by_name, writes_names
    cdef bint is_native, has_plain_entries, has_scalar_keys, takes_names

    @cython.locals(entries=dict, census=dict)
    cdef object _read_any_keys(self, Decoder decoder)
    @cython.locals(item=object)
    cdef int _write_by_sorted_names(self, Encoder encoder, dict entries, owner) except -1
    @cython.locals(names=list)
    cdef int _write_plain_keys(self, Encoder encoder, dict entries) except -1
    cpdef object read_key(self, Decoder decoder)
