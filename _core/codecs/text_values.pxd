from shapeshift._core cimport tokens
from shapeshift._core.primitives cimport members
from shapeshift._core.wire cimport codec, iso
from shapeshift._core.wire.decoder cimport Decoder


cdef class TextValueCodec(codec.Codec):
    cdef readonly object cls

    cdef object parse(self, Decoder decoder, text)
    cdef object format(self, value)


cdef class DatetimeCodec(TextValueCodec):
    pass


cdef class DateCodec(TextValueCodec):
    pass


cdef class TimeCodec(TextValueCodec):
    pass


cdef class TimedeltaCodec(TextValueCodec):
    pass


cdef class UuidCodec(TextValueCodec):
    cdef object unknown_safety
    cdef members.MemberTable table


cdef class DecimalCodec(TextValueCodec):
    cdef object parse_digits, strict

    @cython.locals(digits=str, character=Py_UCS4)
    cdef object read(self, Decoder decoder)
