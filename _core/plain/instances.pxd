from shapeshift._core.codecs cimport adapters
from shapeshift._core.plain cimport reading
from shapeshift._core.wire cimport codec, nodes
from shapeshift._core.wire.decoder cimport Decoder


cdef class InstanceCodec(adapters.WrapperCodec):
    cdef object outline, as_it_is, classes, names
    cdef bint needs_writing

    @cython.locals(source=reading.PlainDecoder)
    cdef object read(self, Decoder decoder)
    cdef object _read_other(self, reading.PlainDecoder source, item)
