cdef class AnyCodec(codec.Codec):
    cdef sequences.ListCodec lists
    cdef maps.DictCodec dicts
    cdef dict by_class
    cdef pool.LastAnswer last
    cdef object find_codec


cdef class ByClassCodec(AnyCodec):
    pass


cdef class WaryCodec(AnyCodec):
    cdef str prefix


cdef class UndeclaredDecimalCodec(codec.Codec):
    cdef object cls
    cdef bint is_text
