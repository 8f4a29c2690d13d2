from shapeshift._core.call cimport call_state, probes
from shapeshift._core.primitives.bounds cimport Bounds
from shapeshift._core.wire.codec cimport Codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


@cython.final
cdef class Census:
    cdef Codec codec
    cdef Bounds coder
    cdef Py_ssize_t limit
    cdef bytearray counters
    cdef dict exact

    @cython.locals(code=Py_hash_t, slot=Py_ssize_t, count=Py_ssize_t)
    cdef bint admits(self, key) except -1
    cdef int count_exactly(self, keys) except -1


cdef Census count_key(Decoder decoder, Codec codec, keys, key, Census census)


@cython.final
cdef class KeyChecks:
    cdef Codec codec
    cdef bint freezes
    cdef public bint may_merge
    cdef probes.Probes spare

    cdef bint is_due(self, Encoder encoder, Py_ssize_t count, bint converted) except -1
    @cython.locals(census=Census)
    cpdef int check(self, Encoder encoder, list keys, bint converted) except -1
    cdef list _read_back(self, Encoder encoder, list keys)
