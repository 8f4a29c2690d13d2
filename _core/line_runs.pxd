@cython.final
cdef class LineRun:
    cdef Decoder decoder
    cdef Codec inner
    cdef bytes text
    cdef list waiting
    cdef Py_ssize_t longest
    cdef readonly Py_ssize_t taken, end
    cdef readonly bytes line
    cdef public object failure
