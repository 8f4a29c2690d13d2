cimport cython

from shapeshift._core cimport tokens
from shapeshift._core.primitives cimport members
from shapeshift._core.wire cimport codec, iso
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class TextValueCodec(codec.Codec):
    cdef readonly object cls

    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1
    cdef object parse(self, Decoder decoder, text)
    cdef object format(self, value)


cdef class DatetimeCodec(TextValueCodec):
    cdef object parse(self, Decoder decoder, text)
    cdef object format(self, value)


cdef class DateCodec(TextValueCodec):
    cdef object parse(self, Decoder decoder, text)
    cdef object format(self, value)


cdef class TimeCodec(TextValueCodec):
    cdef object parse(self, Decoder decoder, text)
    cdef object format(self, value)


cdef class TimedeltaCodec(TextValueCodec):
    cdef object parse(self, Decoder decoder, text)
    cdef object format(self, value)


cdef class UuidCodec(TextValueCodec):
    cdef object unknown_safety
    cdef members.MemberTable table

    cdef object parse(self, Decoder decoder, text)
    cdef object format(self, value)


cdef class DecimalCodec(TextValueCodec):
    cdef object parse_digits, strict

    @cython.locals(digits=str, character=Py_UCS4)
    cdef object read(self, Decoder decoder)
    cdef int write(self, Encoder encoder, value) except -1
