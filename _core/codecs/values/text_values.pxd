from shapeshift._core.primitives cimport members


cdef class TextValueCodec(codec.Codec):
    cdef readonly object cls
    cdef readonly int form

    cdef object made_from(self, Decoder decoder, parsed)


cdef class UuidCodec(TextValueCodec):
    cdef object unknown_safety
    cdef members.MemberTable table


cdef class DecimalCodec(codec.Codec):
    cdef readonly object cls
    cdef object parse_digits, strict

    @cython.locals(digits=str, character=Py_UCS4)
    cdef object read(self, Decoder decoder)


cdef class SpelledCodec(codec.Codec):
    cdef object cls, spell
