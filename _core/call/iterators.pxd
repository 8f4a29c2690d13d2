cdef object END
cdef Py_ssize_t BATCH_SIZE


@cython.final
cdef class Snapshots:
    cdef probes.Probes spare
    cdef list entries

    cpdef int add(self, Encoder encoder, Codec codec, item) except -1
    cpdef list restored(self, Encoder encoder)


@cython.final
cdef class Taken:
    cdef object iterator, failure
    cdef list items
    cdef Snapshots snapshots
    cdef bint keeps, is_spent

    cdef object item_at(self, call_state.CallState root, Py_ssize_t index)
    cdef int use_up(self, Encoder encoder, Codec element, probes.Probes spare) except -1


cdef Taken taken_from(call_state.CallState call, iterator)


@cython.final
cdef class Outlet:
    cdef object write, make_spool
    cdef readonly bint has_written
    cdef list starts, spools

    cdef int flush(self, Encoder encoder) except -1
    cdef int put_spool(self, Encoder encoder, spool) except -1
