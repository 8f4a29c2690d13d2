from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state, probes
from shapeshift._core.codecs.unions cimport subclasses, tag_routes
from shapeshift._core.primitives cimport identities
from shapeshift._core.wire cimport codec, navigation
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _UNTAGGED, _UNSURE


cdef class CasesCodec(subclasses.TaggingCodec):
    cdef dict candidates
    cdef probes.Probes spare
    cdef identities.IdentityTable by_declared

    @cython.final
    cdef tuple cases_for(self, value)
    cdef tuple decide(self, Encoder encoder, value)
    @cython.final
    @cython.locals(outcome=tuple)
    cdef int write_by_decision(self, Encoder encoder, value) except -1
    cdef int write_case(self, Encoder encoder, value, case, bint tagged) except -1
    @cython.final
    @cython.locals(variant=subclasses.Variant, reasons=dict)
    cdef tuple rehearse(self, Encoder encoder, value, tuple order)


cdef class UnionCodec(CasesCodec):
    cdef readonly tuple cases
    cdef tuple by_token, sole_by_token
    cdef dict rankings, decisive, bare_by_class, variants_in
    cdef set own_tags
    cdef frozenset known_names, literal_names
    cdef bint rehearses, surveys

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
    @cython.locals(variant=subclasses.Variant)
    cdef int write_case(self, Encoder encoder, value, case, bint tagged) except -1
    @cython.locals(variant=subclasses.Variant, order=tuple)
    cpdef bint _reads_back(self, Decoder probe, case, value) except -1


cdef class TaggedUnionCodec(CasesCodec):
    cdef public object member
    cdef dict variants
    cdef tuple contents

    @cython.locals(variant=subclasses.Variant)
    cdef object read(self, Decoder decoder)
    @cython.locals(order=tuple, number=int64_t)
    cdef int write(self, Encoder encoder, value) except -1
    cdef inline int _write_variant(self, Encoder encoder, value, subclasses.Variant variant) except -1
    @cython.locals(variant=subclasses.Variant)
    cpdef subclasses.Variant variant_named(self, tag)
