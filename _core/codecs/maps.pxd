from shapeshift._core cimport tokens
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class MapCodec(codec.Codec):
    cdef readonly codec.Codec key, element
    cdef readonly str style
    cdef public object cls, make, accepts, key_token, check_factory, key_checks
    cdef public bint escapes_keys, freezes_keys, keeps_key_types

    @cython.locals(entries=dict, census=dict, busy=bint, index=Py_ssize_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(pairs=list)
    cdef int write(self, Encoder encoder, value) except -1

    cdef object _read_key(self, name, parser)
    cdef list _spell_keys(self, Encoder encoder, list pairs)
    cdef int _check_keys(self, Encoder encoder, list pairs, bint converted) except -1
    cdef object _reserved_name(self, Encoder encoder, key)
    @cython.locals(index=Py_ssize_t, busy=bint, converted=bint)
    cdef int _write_map(self, Encoder encoder, list pairs, list names, owner) except -1
    @cython.locals(busy=bint, converted=bint)
    cdef int _write_pairs(self, Encoder encoder, list pairs, owner) except -1
    cdef bint _write_key(self, Encoder encoder, key) except -1
