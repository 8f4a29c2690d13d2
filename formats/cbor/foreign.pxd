from shapeshift cimport authoring
from shapeshift.cbor cimport markers, reading


cdef class ForeignTagCodec(authoring.Codec):
    cdef authoring.Codec shared
    cdef object cls
    cdef tuple tags

    @cython.locals(source=reading.CborDecoder, tag=int)
    cdef object read(self, authoring.Decoder decoder)
