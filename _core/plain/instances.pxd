from shapeshift._core.codecs.classes cimport classes as class_codecs


cdef class InstanceCodec(adapters.WrapperCodec):
    cdef readonly object as_it_is
    cdef object outline, find_ways, classes, names
    cdef bint needs_writing, keeps, is_settled
    cdef class_codecs.ClassCodec as_class
    cdef copiers.Copier copier
    cdef tag_routes.TagRoutes routes
    cdef object last_outsider
    cdef tuple places, member_copiers

    cdef inline object _read_shortly(self, reading.PlainDecoder source, item)
    cdef object _read_other(self, reading.PlainDecoder source, item)


cdef class AsItIsCodec(codec.Codec):
    cdef codec.Codec inner


cdef class ObjectsCodec(adapters.WrapperCodec):
    cdef codec.Codec others
    cdef bint takes_containers


cdef class FormatValueCodec(codec.Codec):
    cdef object cls
