from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state
from shapeshift._core.codecs cimport adapters
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder

cdef dict _WORDS


@cython.locals(character=Py_UCS4, digits=Py_ssize_t, has_point=bint, has_exponent=bint, may_have_sign=bint,
               is_sign=bint)
cdef bint is_number(str text) except -1
@cython.locals(text=str)
cdef object read_text_as(Decoder decoder, int64_t kinds)
cdef object read_scalar(Decoder decoder, int64_t kinds)


cdef class EmptyAsNoneCodec(adapters.WrapperCodec):
    cdef public bint applies


cdef class LoneValueCodec(adapters.WrapperCodec):
    cdef codec.Codec element
    cdef object cls, maxlen
