from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.msgpack cimport markers, reading

cdef Py_ssize_t _DEEPEST


cdef class Options:
    cdef object map_hook, list_hook, ext_hook, errors
    cdef bint paired, use_list, raw, strict_map_key
    cdef int timestamp
    cdef Py_ssize_t max_str_len, max_bin_len, max_array_len, max_map_len, max_ext_len, plain_size


@cython.freelist(16)
cdef class Level:
    cdef Level outer
    cdef object items, key
    cdef bint is_map
    cdef int64_t left


cdef class Assembler(reading.MsgPackDecoder):
    cdef Options options
    cdef Level level
    cdef Py_ssize_t level_count, header_size

    cdef int forget(self) except -1
    @cython.locals(fresh=bint)
    cdef object assemble(self, bint building)
    cdef object header(self, bint is_map)
    cdef object try_whole(self)

    @cython.locals(level=Level, count=Py_ssize_t)
    cdef object _proceed(self, bint building)
    @cython.locals(marker=int, size=int64_t, is_map=bint, is_container=bint, is_extension=bint, is_number=bint)
    cdef object _step(self, bint building)
    cdef int _code_just_taken(self) except -129
    cdef int64_t _count(self, int marker, bint is_map) except -1
    cdef object _wait(self, Py_ssize_t start, Py_ssize_t reached)
    cdef object _text(self, int64_t size)
    cdef object _extension(self, int code, bytes payload)
    cdef object _open(self, int64_t count, bint is_map, bint building)
    @cython.locals(level=Level, items=list)
    cdef bint _add(self, value, bint building) except -1
    cdef inline object _checked_key(self, key)
    cdef object _finished(self, items, bint is_map)


cdef int _check_limit(int64_t size, int64_t limit, str name) except -1
