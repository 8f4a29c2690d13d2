cdef class InterpretedCodec(codec.Codec):
    pass


cdef class WrapperCodec(codec.Codec):
    cdef readonly codec.Codec inner


cdef class PausingCodec(WrapperCodec):
    pass


cdef class ExplainingCodec(WrapperCodec):
    cdef object explain


cdef class SurrogateCodec(codec.Codec):
    cdef codec.Codec inner
    cdef object accepts, to_surrogate, from_surrogate
    cdef str origin
    cdef bint built_in


cdef class DeferredCodec(codec.Codec):
    cdef public codec.Codec target
