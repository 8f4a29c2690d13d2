cdef class RowsCodec(codec.Codec):
    cdef Codec inner
    cdef builders.Inlet inlet
    cdef builders.Column column
    cdef fillers.Filler filler
    cdef builders.Gauge gauge
    cdef public Codec vectors
    cdef navigation.Bookmark start
    cdef public Py_ssize_t settled
    cdef public list dropped

    cpdef bint gather(self, receipts, Py_ssize_t rows) except -1
