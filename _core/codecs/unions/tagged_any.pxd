@cython.final
cdef class TagCache:
    cdef Py_ssize_t count
    cdef members.NameTable type_key, wrapper_key, state_tags, tags
    cdef tuple states, variants

    @cython.locals(variant=subclasses.Variant)
    cdef object read(self, Decoder decoder)


cdef str _TYPE


cdef class TaggingAnyCodec(subclasses.TaggingCodec):
    cdef public codec.Codec lists, dicts
    cdef public subclasses.Variant keyed_dicts
    cdef public bint reads_plainly
    cdef public dict settings
    cdef tuple tag_keys
    cdef TagCache met
