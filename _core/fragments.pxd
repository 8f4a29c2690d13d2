from shapeshift._core.call cimport call_state, definitions
from shapeshift._core.wire cimport codec, navigation
from shapeshift._core.wire.decoder cimport Decoder


cdef class FragmentCodec(codec.Codec):
    cdef codec.Codec inner
    cdef tuple steps
    cdef object default_value


cpdef object follow(Decoder decoder, tuple steps)
@cython.locals(index=Py_ssize_t, opened=list, is_map=bint)
cdef object _follow(Decoder decoder, tuple steps)
@cython.locals(count=Py_ssize_t)
cdef object _step(Decoder decoder, step)
cdef int _finish_container(Decoder decoder, bint is_map) except -1
