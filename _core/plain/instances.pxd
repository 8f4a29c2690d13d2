from shapeshift._core.primitives cimport members


cdef class InstanceCodec(adapters.WrapperCodec):
    cdef readonly object as_it_is
    cdef object outline, classes, names
    cdef bint needs_writing, keeps
    cdef class_codecs.ClassCodec as_class
    cdef members.MemberTable row
    cdef Py_ssize_t row_length
    cdef object last_outsider
    cdef tuple places, exact

    cdef inline object _read_shortly(self, reading.PlainDecoder source, item)
    cdef object _read_other(self, reading.PlainDecoder source, item)


cdef class AsItIsCodec(codec.Codec):
    cdef codec.Codec inner


cdef class ObjectsCodec(adapters.WrapperCodec):
    cdef codec.Codec others
    cdef bint takes_containers


cdef class FormatValueCodec(codec.Codec):
    cdef object cls
