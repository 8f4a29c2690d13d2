from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.codecs.values cimport coercion
from shapeshift._core.primitives cimport identities, members
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder


cdef class ChoiceCodec(codec.Codec):
    cdef dict by_wire, by_whole, by_spelling
    cdef bint coerces
    cdef identities.IdentityTable by_identity
    cdef members.NameTable names
    cdef int64_t wire_kinds
    cdef tuple wires, named
    cdef public object from_other, to_other

    @cython.locals(entry=tuple)
    cdef object read(self, Decoder decoder)
    @cython.locals(index=Py_ssize_t)
    cdef object read_span(self, Decoder decoder)
    @cython.locals(number=int64_t)
    cdef inline object _wire_of(self, value)
