from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state
from shapeshift._core.codecs cimport member_plans
from shapeshift._core.codecs.collections cimport key_checks
from shapeshift._core.codecs.collections.ordering cimport Ordering
from shapeshift._core.primitives cimport members
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder


cdef class ListCodec(codec.Codec):
    cdef readonly codec.Codec element

    @cython.final
    cdef list read_items(self, Decoder decoder, list items)
    @cython.final
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t, element=codec.Codec)
    cdef list read_rest(self, Decoder decoder, Py_ssize_t base, list items)
    @cython.final
    @cython.locals(count=Py_ssize_t, index=Py_ssize_t, step=Py_ssize_t, element=codec.Codec, scalars=int64_t)
    cdef int write_items(self, Encoder encoder, list items, owner) except -1


@cython.locals(items=tuple, index=Py_ssize_t, step=Py_ssize_t, element=member_plans.MemberPlan)
cdef int write_tuple(Encoder encoder, members.MemberTable table, value) except -1
cpdef object plain_copy(Encoder encoder, value, cls, label)
cpdef int64_t container_kinds(int64_t kind, int64_t element_kinds) noexcept


cdef class CollectionCodec(ListCodec):
    cdef object cls
    cdef members.MemberTable table
    cdef public object accepts, maxlen
    cdef public key_checks.KeyChecks checks
    cdef public Ordering ordering
    cdef public bint freezes_elements

    @cython.locals(items=list, conversions=Py_ssize_t)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.locals(count=Py_ssize_t, index=Py_ssize_t, conversions=Py_ssize_t, element=codec.Codec, scalars=int64_t,
                   busy=bint)
    cdef int _write_each(self, Encoder encoder, items) except -1
    @cython.locals(base=Py_ssize_t)
    cdef object _read_tuple(self, Decoder decoder)
    @cython.locals(index=Py_ssize_t, census=key_checks.Census, element=codec.Codec, busy=bint)
    cdef object _read_set(self, Decoder decoder, bint frozen)


cdef class TupleCodec(codec.Codec):
    cdef tuple items
    cdef members.MemberTable table

    @cython.locals(index=Py_ssize_t, count=Py_ssize_t, element=member_plans.MemberPlan, base=Py_ssize_t, step=Py_ssize_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(values=tuple)
    cdef int write(self, Encoder encoder, value) except -1

    cdef object _wrong_length(self, str found)
