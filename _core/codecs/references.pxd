from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.primitives cimport identities
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _UNMADE


cdef class Entry:
    cdef readonly int64_t number
    cdef readonly object value, slot
    cdef bint is_open, awaited


@cython.locals(entry=Entry)
cdef Entry _new_entry(int64_t number, value, slot)


cdef class Graph:
    cdef readonly identities.IdentityTable written
    cdef readonly dict read, skipped, nodes, checked
    cdef public bint allows_cycles
    cdef public object make_decoder
    cdef int64_t barrier, latest_number
    cdef Entry latest
    cdef object barrier_name
    cdef Py_ssize_t awaited
    cdef list when_whole_calls, end_calls

    @cython.locals(entry=Entry)
    cpdef define_early(self, int64_t number, value)
    @cython.locals(number=int64_t, start=Py_ssize_t)
    cpdef skip(self, Decoder decoder)
    cpdef note_skipped(self, Decoder decoder, int64_t number, Py_ssize_t start)
    cpdef enter(self, Decoder decoder)
    cpdef meet_definition(self, Decoder decoder, int64_t number, Py_ssize_t start)
    @cython.locals(other=Decoder)
    cpdef read_skipped(self, Decoder decoder, int64_t number, codec.Codec slot)
    @cython.locals(entry=Entry)
    cpdef roll_back(self, tuple checkpoint)
    cdef int _run(self, list calls) except -1


cdef class ReferenceCodec(codec.Codec):
    cdef readonly codec.Codec inner
    cdef readonly object shape
    cdef object sharing
    cdef dict tracked

    @cython.locals(graph=Graph, entry=Entry, number=int64_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(graph=Graph, number=int64_t, conversions=Py_ssize_t, converted=bint)
    cdef int write(self, Encoder encoder, value) except -1

    @cython.locals(entry=Entry)
    cdef object _resolve(self, Decoder decoder, Graph graph, int64_t number)
    @cython.locals(status=int, converted=bint)
    cdef int _write_use(self, Encoder encoder, Graph graph, value, int64_t number) except -1


cdef class RigidCodec(codec.Codec):
    cdef readonly codec.Codec inner
    cdef object what

    @cython.locals(graph=Graph, barrier=int64_t)
    cdef object read(self, Decoder decoder)
    @cython.locals(graph=Graph, barrier=int64_t)
    cdef int write(self, Encoder encoder, value) except -1
