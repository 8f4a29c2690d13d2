from libc.stdint cimport int64_t

from shapeshift.msgpack cimport markers
from shapeshift.msgpack.dropin cimport assembling

cdef object _POOL
cdef assembling.Options _DEFAULT


cdef object _single_bytes(data)


cdef class Unpacker:
    cdef assembling.Assembler _decoder
    cdef object _file, _buffer
    cdef Py_ssize_t _room, _read_size
    cdef int64_t _passed
    cdef readonly bint _busy
    cdef int _unfinished

    cdef int _check_ready(self, int part) except -1
    cdef Py_ssize_t _unread(self) noexcept
    cdef int _append(self, data) except -1
    cdef object _read(self, int part, shortage)
    @cython.locals(decoder=assembling.Assembler, value=object)
    cdef object _advance(self, int part)
    cdef int _read_file(self) except -1


@cython.locals(decoder=assembling.Assembler, value=object)
cdef object _unpack_one(data, dict options)
