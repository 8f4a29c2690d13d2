cdef str _TYPE
cdef class TaggingAnyCodec(subclasses.TaggingCodec):
    cdef public codec.Codec lists, dicts
    cdef public subclasses.Variant keyed_dicts
    cdef public bint reads_plainly
    cdef public dict settings
    cdef tuple tag_keys
    cdef tag_cache.TagCache met
