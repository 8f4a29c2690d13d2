cimport cython

from shapeshift._core cimport codec, lookahead, spare, tokens
from shapeshift._core.codecs cimport families
from shapeshift._core.decoder cimport Decoder
from shapeshift._core.encoder cimport Encoder


cdef class CasesCodec(families.TaggingCodec):
    cdef dict candidates
    cdef spare.Spare spare_encoder

    @cython.final
    cdef tuple cases_for(self, value)
    cdef tuple decide(self, Encoder encoder, value)
    @cython.final
    cdef tuple decision(self, Encoder encoder, value)
    @cython.final
    @cython.locals(probe=Encoder, variant=families.Variant, reasons=dict)
    cdef tuple rehearse(self, Encoder encoder, value, tuple order)


cdef class UnionCodec(CasesCodec):
    cdef readonly tuple cases
    cdef tuple by_token
    cdef dict rankings, decisive, bare_by_class
    cdef frozenset known_names, literal_names
    cdef bint probes, surveys
    cdef spare.Spare spare_decoder

    @cython.locals(variant=families.Variant, order=tuple)
    cdef object read(self, Decoder decoder)
    @cython.locals(variant=families.Variant, bare=codec.Codec)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.final
    @cython.locals(names=list, literals=list, others=bint, first=bint)
    cdef tuple _survey(self, Decoder decoder)
    @cython.final
    cdef object _try_strictly_first(self, Decoder decoder, tuple order, survey)
    @cython.final
    @cython.locals(variant=families.Variant, notes=dict, reasons=dict)
    cdef object _try_in_turn(self, Decoder decoder, tuple order, survey)
    @cython.final
    cdef object _no_fit(self, Decoder decoder, dict reasons, survey)
    cdef tuple decide(self, Encoder encoder, value)
    @cython.final
    @cython.locals(probe=Decoder, variant=families.Variant, order=tuple)
    cdef bint _reads_back(self, Encoder encoder, case, bytes data, value) except -1


cdef class TaggedUnionCodec(CasesCodec):
    cdef public object member
    cdef dict variants

    @cython.locals(variant=families.Variant)
    cdef object read(self, Decoder decoder)
    @cython.locals(variant=families.Variant, order=tuple)
    cdef int write(self, Encoder encoder, value) except -1
    @cython.locals(variant=families.Variant)
    cpdef families.Variant variant_named(self, tag)
