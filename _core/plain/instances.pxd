cdef class InstanceCodec(adapters.WrapperCodec):
    cdef object outline, as_it_is, classes, names
    cdef bint needs_writing, keeps

    cdef object _read_other(self, reading.PlainDecoder source, item)


cdef class AsItIsCodec(codec.Codec):
    cdef codec.Codec inner


cdef class ObjectsCodec(adapters.WrapperCodec):
    cdef codec.Codec others
    cdef bint takes_containers


cdef class FormatValueCodec(codec.Codec):
    cdef object cls
