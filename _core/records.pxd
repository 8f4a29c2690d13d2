from libc.stdint cimport int64_t

from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state
from shapeshift._core.wire cimport navigation
from shapeshift._core.wire.codec cimport Codec
from shapeshift._core.wire.decoder cimport Decoder

cdef object _UNSETTLED


@cython.final
cdef class Bookmark:
    cdef bint is_usual
    cdef object own_mark
    cdef Py_ssize_t position, frame_count, depth, top
    cdef int64_t due, state

    cdef inline int put(self, Decoder decoder) except -1
    cdef int go_back(self, Decoder decoder) except -1
    cdef object as_mark(self)


cdef class RecordReader:
    cdef Decoder decoder
    cdef Codec codec
    cdef Py_ssize_t largest
    cdef bint has_everything, can_try
    cdef Bookmark before, start
    cdef public object begun, failure
    cdef public Py_ssize_t passed, taken, last_size

    @cython.locals(decoder=Decoder, is_whole=bint, size=Py_ssize_t)
    cpdef object read_next(self, Codec codec)
    @cython.locals(decoder=Decoder)
    cpdef object read(self, Codec codec)
    cpdef object settle(self, value)
    @cython.final
    cdef object take(self)
    @cython.locals(decoder=Decoder, found=bint)
    cpdef bint pass_children(self, bint is_map, step) except -1


@cython.locals(records=RecordReader)
cdef object _take(value)
