from shapeshift._core.primitives cimport pool
from shapeshift._core.wire.codec cimport Codec
from shapeshift._core.wire.encoder cimport Encoder


@cython.final
cdef class Ordering:
    cdef Codec codec
    cdef object make_encoder
    cdef pool.Pool probes

    @cython.locals(probe=Encoder, index=Py_ssize_t, ranks=list)
    cdef list order(self, Encoder encoder, owner, list values, list names)
    cdef object _bytes_of(self, Encoder encoder, Encoder probe, value)
