from shapeshift._core.wire cimport codec
from shapeshift._core.wire.encoder cimport Encoder

cdef object _END
cdef Py_ssize_t _BATCH_SIZE


@cython.final
cdef class Taken:
    cdef object iterator, failure
    cdef list items

    cdef object item_at(self, Py_ssize_t index)


@cython.final
cdef class Outlet:
    cdef object write, make_spool
    cdef readonly bint has_written
    cdef list starts, spools

    cdef int flush(self, Encoder encoder) except -1
    cdef int put_spool(self, Encoder encoder, spool) except -1


cdef class IteratorCodec(codec.Codec):
    cdef codec.Codec element, others
    cdef bint only_iterators
    cdef public bint is_in_pieces, counts_first

    @cython.locals(outlet=Outlet, taken=Taken)
    cdef int write(self, Encoder encoder, value) except -1
    @cython.locals(element=codec.Codec, index=Py_ssize_t, busy=bint)
    cdef Py_ssize_t _write_elements(self, Encoder encoder, Taken taken, Outlet outlet) except -1
    @cython.locals(start=Py_ssize_t)
    cdef int _write_count_last(self, Encoder encoder, Taken taken, Outlet outlet) except -1
    cdef int _write_twice(self, Encoder encoder, Taken taken) except -1


@cython.locals(taken=Taken)
cdef Taken _taken_from(Encoder encoder, iterator, bint keeps)
