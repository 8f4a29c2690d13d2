cpdef bint is_json(data) except -1


@cython.final
cdef class LibraryCall:
    cdef object explain, prepare
    cdef LibraryCall prepared
    cdef public object of_value, of_text, spell

    cdef object ask(self, data)


@cython.final
cdef class Stash:
    cdef readonly dict waiting


@cython.final
cdef class Chain:
    cdef tuple steps


cdef class HandedCodec(codec.Codec):
    cdef readonly codec.Codec source, writer
    cdef LibraryCall call
    cdef object forgive


cdef class RowsCodec(HandedCodec):
    cdef object usual


cdef class OursFirstCodec(HandedCodec):
    cdef readonly codec.Codec quick
    cdef LibraryCall strict_call
    cdef bint is_lenient

    cdef object hand_over(self, Decoder decoder, data)


cdef class KindsFirstCodec(OursFirstCodec):
    pass


cdef class SpanFirstCodec(OursFirstCodec):
    pass


cdef class SwitchCodec(codec.Codec):
    cdef tuple by_token, tokens
    cdef codec.Codec otherwise


cdef class PickingCodec(codec.Codec):
    cdef object pick
