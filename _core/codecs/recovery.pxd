from shapeshift._core.wire.decoder cimport Decoder


cdef class GatheringCodec(adapters.WrapperCodec):
    pass


cdef class RecoveringCodec(adapters.WrapperCodec):
    cdef public object step


cdef class SecondLookCodec(adapters.WrapperCodec):
    cdef codec.Codec thorough
    cdef object make_thorough
