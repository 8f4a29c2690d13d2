cdef class Scanner(decoding.Decoder):
    cdef public uint64_t owed
    cdef public bint faulty
    cdef readonly Py_ssize_t resume_at

    cpdef int reset(self, decoder=*) except -1
    cpdef bint scan(self, bint final) except -1
    cpdef Py_ssize_t find_end(self, data, Py_ssize_t start, bint final) except -2
    cpdef bint pay(self) except -1
