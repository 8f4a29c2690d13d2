from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class ListCodec(codec.Codec):
    cdef readonly codec.Codec element

    @cython.final
    @cython.locals(base=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t, element=codec.Codec)
    cdef list read_items(self, Decoder decoder, list items)
    @cython.final
    @cython.locals(count=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t, element=codec.Codec, scalars=int64_t)
    cdef int write_items(self, Encoder encoder, list items, owner) except -1


cdef class DictCodec(codec.Codec):
    cdef readonly codec.Codec element

    @cython.locals(base=Py_ssize_t, step=Py_ssize_t, element=codec.Codec, entries=dict)
    cdef dict _read_entries(self, Decoder decoder)
    @cython.final
    @cython.locals(left=Py_ssize_t, count=Py_ssize_t, element=codec.Codec, scalars=int64_t, busy=bint)
    cdef int write_entries(self, Encoder encoder, dict entries, owner) except -1


cpdef int64_t container_kinds(int64_t kind, int64_t element_kinds) noexcept


cdef class CollectionCodec(ListCodec):
    cdef object cls
    cdef public object accepts, key_checks, maxlen
    cdef public bint freezes_elements

    @cython.locals(items=list, conversions=Py_ssize_t)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.locals(index=Py_ssize_t, census=dict)
    cdef set _fill_set(self, Decoder decoder, set members, list items)


cdef class TupleCodec(codec.Codec):
    cdef tuple items

    @cython.locals(index=Py_ssize_t, item=codec.Codec, values=list, step=Py_ssize_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(index=Py_ssize_t, item=codec.Codec, step=Py_ssize_t)
    cdef int write(self, Encoder encoder, value) except -1

    cdef object _wrong_length(self, str found)
