from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state
from shapeshift._core.codecs.collections cimport key_checks, sequences
from shapeshift._core.codecs.collections.ordering cimport Ordering
from shapeshift._core.primitives cimport members
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef members.NameTable _NO_NAMES
cdef object _GONE


cdef class DictCodec(codec.Codec):
    cdef readonly codec.Codec element

    @cython.locals(base=Py_ssize_t, step=Py_ssize_t, element=codec.Codec, entries=dict)
    cdef dict _read_entries(self, Decoder decoder)
    @cython.final
    @cython.locals(left=Py_ssize_t, count=Py_ssize_t, element=codec.Codec, scalars=int64_t, busy=bint)
    cdef int write_entries(self, Encoder encoder, dict entries, owner) except -1


cdef class MapCodec(codec.Codec):
    cdef readonly codec.Codec key, element
    cdef readonly str style
    cdef public object cls, make, accepts, key_token, check_factory
    cdef public key_checks.KeyChecks checks
    cdef public Ordering ordering
    cdef public bint escapes_keys, freezes_keys, keeps_key_types, gathers_faults, is_frozen
    cdef DictCodec by_name
    cdef bint is_native, has_plain_entries, has_scalar_keys, takes_names

    @cython.locals(entries=dict)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.locals(entries=dict, census=key_checks.Census, element=codec.Codec, busy=bint, index=Py_ssize_t,
                   first=Py_ssize_t, found=Py_ssize_t)
    cdef dict _read_plain_keys(self, Decoder decoder)
    @cython.locals(entries=dict, census=dict, busy=bint, index=Py_ssize_t)
    cdef object _read_any_keys(self, Decoder decoder)
    @cython.locals(names=list, element=codec.Codec, item=object, step=object)
    cdef int _write_by_sorted_names(self, Encoder encoder, dict entries, owner) except -1
    @cython.locals(count=Py_ssize_t, left=Py_ssize_t, element=codec.Codec, busy=bint, converted=bint, names=list)
    cdef int _write_plain_keys(self, Encoder encoder, dict entries) except -1
    @cython.locals(pairs=list, names=list)
    cdef int _write_any_keys(self, Encoder encoder, value) except -1
    cpdef object read_key(self, Decoder decoder)
    cdef object _read_key(self, name, parser)
    cdef list _spell_keys(self, Encoder encoder, list pairs)
    cdef int _check_keys(self, Encoder encoder, list pairs, bint converted) except -1
    cdef object _reserved_name(self, Encoder encoder, key)
    @cython.locals(index=Py_ssize_t, busy=bint, converted=bint)
    cdef int _write_map(self, Encoder encoder, list pairs, list names, owner) except -1
    @cython.locals(busy=bint, converted=bint)
    cdef int _write_pairs(self, Encoder encoder, list pairs, owner) except -1
    cdef bint _write_key(self, Encoder encoder, key) except -1
