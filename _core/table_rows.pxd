cdef class RowsCodec(codec.Codec):
    cdef Codec inner
    cdef builders.Inlet inlet
    cdef builders.Column column
    cdef fillers.Filler filler
    cdef builders.Gauge gauge
    cdef public Codec vectors
    cdef navigation.Bookmark start
    cdef records.RecordReader run
    cdef public Py_ssize_t settled
    cdef Py_ssize_t wanted
    cdef public list dropped

    cdef int _read_vector(self, Decoder decoder) except -1
    cdef inline int _read_record(self, Decoder decoder) except -1
    cdef bint _take_run(self) except -1
    cdef inline bint _settle(self, receipt) except -1
    cpdef bint gather(self, receipts, Py_ssize_t rows) except -1
