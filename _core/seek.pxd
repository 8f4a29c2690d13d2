cimport cython

from shapeshift._core cimport codec, tokens
from shapeshift._core.decoder cimport Decoder


cdef class FragmentCodec(codec.Codec):
    cdef codec.Codec inner
    cdef tuple steps
    cdef object default_value

    cdef object read(self, Decoder decoder)


cpdef object follow(Decoder decoder, tuple steps)

@cython.locals(index=Py_ssize_t, opened=list, is_map=bint)
cdef object _follow(Decoder decoder, tuple steps)

@cython.locals(count=Py_ssize_t)
cdef object _step(Decoder decoder, step)

cpdef bint try_read_key(Decoder decoder, step) except -1
cpdef int finish_container(Decoder decoder, bint is_map) except -1
cpdef int enter_shared(Decoder decoder) except -1
cdef bint _is_map(Decoder decoder, step) except -1
