from libc.stdint cimport int64_t, uint64_t

from shapeshift cimport authoring
from shapeshift.msgpack cimport markers


@cython.locals(low=uint64_t, middle=uint64_t, high=uint64_t, scale=int64_t, character=Py_UCS4, in_fraction=bint,
               negative=bint, index=Py_ssize_t)
cpdef bint try_write(authoring.Encoder encoder, str digits) except -1

@cython.locals(low=uint64_t, middle=uint64_t, high=uint64_t, flags=uint64_t, scale=int)
cpdef str take(authoring.Decoder decoder)
