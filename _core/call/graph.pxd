from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport read_table
from shapeshift._core.primitives cimport identities
from shapeshift._core.wire cimport codec
from shapeshift._core.wire.decoder cimport Decoder


cdef class Graph:
    cdef readonly identities.IdentityTable written
    cdef readonly read_table.ReadTable read
    cdef readonly dict skipped, nodes, checked, iterated
    cdef public bint allows_cycles, needs_trial, may_cut, starts_in_parts
    cdef public object make_decoder
    cdef int64_t barrier, latest_number, resumed, suspending, uses, partial, partial_again
    cdef read_table.Entry latest, top, current, filling
    cdef object barrier_name
    cdef Py_ssize_t awaited, levels, instances, needs_whole, filled
    cdef list when_whole_calls, late_calls, end_calls, cuts, pending, unindexed
    cdef dict readers
    cdef bint has_calls, reaches_open

    @cython.locals(entry=read_table.Entry)
    cpdef define_early(self, int64_t number, value)
    @cython.locals(entry=read_table.Entry)
    cpdef define_blank(self, int64_t number, value)
    cpdef bint is_unfinished(self) except -1
    cdef int wait_for(self, read_table.Entry entry) except -1
    @cython.locals(number=int64_t, start=Py_ssize_t)
    cpdef skip(self, Decoder decoder)
    cpdef note_skipped(self, Decoder decoder, int64_t number, Py_ssize_t start)
    cpdef enter(self, Decoder decoder)
    cdef object try_open_parts(self, Decoder decoder)
    cdef object add_reader(self, Decoder decoder)
    @cython.locals(reader=Decoder)
    cpdef tuple reader_at(self, data, Py_ssize_t start)
    cpdef meet_definition(self, Decoder decoder, int64_t number, Py_ssize_t start)
    @cython.locals(other=Decoder)
    cpdef read_skipped(self, Decoder decoder, int64_t number, codec.Codec slot)
    @cython.locals(entry=read_table.Entry)
    cpdef roll_back(self, tuple checkpoint)
    cdef int run(self, list calls) except -1
