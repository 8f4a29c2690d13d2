cdef class JudgedUnionCodec(unions.UnionCodec):
    cdef public codec.Codec arbiter, source
    cdef public object after_tag, chooser, are_sure, own_sources
