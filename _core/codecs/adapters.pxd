cdef class InterpretedCodec(codec.Codec):
    pass


cdef class WrapperCodec(codec.Codec):
    cdef readonly codec.Codec inner


cdef class PausingCodec(WrapperCodec):
    pass


cdef class ExplainingCodec(WrapperCodec):
    cdef object explain


cdef class SurrogateCodec(codec.Codec):
    cdef readonly codec.Codec inner
    cdef object accepts, to_surrogate
    cdef readonly object from_surrogate
    cdef str origin
    cdef readonly bint built_in


cdef class DeferredCodec(codec.Codec):
    cdef public codec.Codec target
