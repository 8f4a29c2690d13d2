from shapeshift._core cimport tokens
from shapeshift._core.call cimport call_state
from shapeshift._core.codecs.classes cimport classes
from shapeshift._core.primitives cimport members
from shapeshift._core.wire.decoder cimport Decoder

cdef object _UNTAGGED, _UNSURE


@cython.final
cdef class Route:
    cdef classes.ClassCodec codec
    cdef Py_ssize_t own
    cdef object value
    cdef readonly bint resumes


@cython.final
cdef class TagRoutes:
    cdef members.NameTable name, tags
    cdef tuple routes
    cdef bint opens
    cdef public bint is_current

    @cython.locals(index=Py_ssize_t, route=Route)
    cdef object read(self, Decoder decoder)
