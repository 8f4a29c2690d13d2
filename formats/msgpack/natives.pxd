from libc.stdint cimport int64_t, uint64_t

from shapeshift cimport authoring
from shapeshift.msgpack cimport markers, reading, writing


cdef class TimestampCodec(authoring.Codec):
    cdef authoring.Codec text
    cdef object cls, datetime_at, utc_microseconds

    @cython.locals(source=reading.MsgPackDecoder, packed=uint64_t, nanoseconds=int64_t, seconds=int64_t)
    cdef object read(self, authoring.Decoder decoder)
    @cython.locals(target=writing.MsgPackEncoder, microseconds=int64_t, seconds=int64_t, nanoseconds=uint64_t)
    cdef int write(self, authoring.Encoder encoder, value) except -1


cdef class DurationCodec(authoring.Codec):
    cdef authoring.Codec text
    cdef object cls, timedelta_of, microseconds_of

    @cython.locals(source=reading.MsgPackDecoder, ticks=int64_t, is_cut=bint)
    cdef object read(self, authoring.Decoder decoder)
    @cython.locals(target=writing.MsgPackEncoder)
    cdef int write(self, authoring.Encoder encoder, value) except -1
