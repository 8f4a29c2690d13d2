cdef str _TYPE, _WRAPPED_TYPE, _WRAPPED_VALUE


@cython.final
cdef class Variant:
    cdef readonly object tag, shape
    cdef readonly codec.Codec content
    cdef readonly classes.ClassCodec as_map
    cdef public object tag_name

    cdef bint takes_tag_member(self) except -1
    cdef object read(self, Decoder decoder, bint wrapped)
    cdef object read_wrapped(self, Decoder decoder, bint has_tag)
    cdef int write(self, Encoder encoder, value) except -1


cdef class TaggingCodec(codec.Codec):
    cdef dict by_class, by_tag
    cdef object finder
    cdef public tag_routes.TagRoutes routes
    cdef readonly bint reads_tags

    cpdef Variant variant_of(self, cls)
    cpdef Variant variant_named(self, tag)


cdef class SubclassCodec(TaggingCodec):
    cdef readonly object cls
    cdef public codec.Codec base
    cdef bint tags_base
