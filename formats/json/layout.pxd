from shapeshift cimport authoring
from shapeshift.json cimport markers


@cython.locals(source=authoring.Decoder, output=authoring.Encoder, byte=int, start=Py_ssize_t)
cpdef bytes indent(bytes unit, bytes compact, Py_ssize_t depth=*)

cdef int _break_line(authoring.Encoder output, bytes unit, Py_ssize_t depth) except -1
