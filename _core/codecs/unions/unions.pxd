from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.codecs.unions cimport subclasses, tag_routes
from shapeshift._core.primitives cimport identities, pool
from shapeshift._core.wire cimport codec, navigation
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _UNTAGGED, _UNSURE


cdef class CasesCodec(subclasses.TaggingCodec):
    cdef dict candidates
    cdef pool.Pool encoder_pool
    cdef identities.IdentityTable by_declared

    @cython.final
    cdef tuple cases_for(self, value)
    cdef tuple decide(self, Encoder encoder, value)
    @cython.final
    cdef tuple decision(self, Encoder encoder, value)
    @cython.final
    @cython.locals(probe=Encoder, variant=subclasses.Variant, reasons=dict)
    cdef tuple rehearse(self, Encoder encoder, value, tuple order)


cdef class UnionCodec(CasesCodec):
    cdef readonly tuple cases
    cdef tuple by_token, sole_by_token
    cdef dict rankings, decisive, bare_by_class, variants_in
    cdef set own_tags
    cdef frozenset known_names, literal_names
    cdef bint probes, surveys
    cdef pool.Pool decoder_pool

    @cython.locals(variant=subclasses.Variant, token=int)
    cdef object read(self, Decoder decoder)
    @cython.locals(variant=subclasses.Variant, order=tuple)
    cdef object _read_by_trying(self, Decoder decoder, int token)
    @cython.locals(variant=subclasses.Variant, bare=codec.Codec, number=int64_t)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.locals(names=list, literals=list, others=bint, first=bint)
    cdef tuple _survey(self, Decoder decoder)
    cdef object _try_strictly_first(self, Decoder decoder, tuple order, survey)
    @cython.locals(variant=subclasses.Variant, outcomes=dict, reasons=dict)
    cdef object _try_in_turn(self, Decoder decoder, tuple order, survey)
    cdef object _no_fit(self, Decoder decoder, dict reasons, survey)
    @cython.locals(probe=Decoder, variant=subclasses.Variant, order=tuple)
    cdef bint _reads_back(self, Encoder encoder, case, data, value) except -1


cdef class TaggedUnionCodec(CasesCodec):
    cdef public object member
    cdef dict variants

    @cython.locals(variant=subclasses.Variant)
    cdef object read(self, Decoder decoder)
    @cython.locals(variant=subclasses.Variant, order=tuple, number=int64_t)
    cdef int write(self, Encoder encoder, value) except -1
    @cython.locals(variant=subclasses.Variant)
    cpdef subclasses.Variant variant_named(self, tag)
