from shapeshift._core cimport tokens
from shapeshift._core.codecs.unions cimport subclasses, tag_cache
from shapeshift._core.wire cimport codec, navigation
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef str _TYPE
cdef object _UNSURE


cdef class TaggingAnyCodec(subclasses.TaggingCodec):
    cdef public codec.Codec lists, dicts
    cdef public subclasses.Variant keyed_dicts
    cdef public bint reads_plainly
    cdef public dict settings
    cdef tuple tag_keys
    cdef tag_cache.TagCache met

    @cython.locals(met=tag_cache.TagCache)
    cdef object read(self, Decoder decoder)
    @cython.locals(variant=subclasses.Variant)
    cdef int write(self, Encoder encoder, value) except -1
