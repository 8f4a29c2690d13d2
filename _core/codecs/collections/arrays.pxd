cdef class ArrayCodec(codec.Codec):
    cdef bint nan_as_null, nested, binary, is_free
    cdef object declared, objects
    cdef members.NameTable names
    cdef dict known_dtypes


cdef Py_ssize_t _write_rows(Encoder encoder, flat, tuple shape, bint is_float) except -1
cdef Py_ssize_t _write_level(Encoder encoder, numbers.NumberBuffer buffer, Py_ssize_t at, tuple shape,
                             Py_ssize_t level) except -1
cdef Py_ssize_t _write_run(Encoder encoder, numbers.NumberBuffer buffer, Py_ssize_t start, Py_ssize_t count,
                           bint in_vector) except -1
cdef int _write_plain(Encoder encoder, value) except -1
cdef object _read_data(Decoder decoder, dtype, bint takes_any_bytes)
