cdef Py_ssize_t _write_rows(Encoder encoder, flat, tuple shape, bint is_float) except -1
cdef Py_ssize_t _write_level(Encoder encoder, numbers.NumberBuffer buffer, Py_ssize_t at, tuple shape,
                             Py_ssize_t level) except -1
cdef Py_ssize_t _write_run(Encoder encoder, numbers.NumberBuffer buffer, Py_ssize_t start, Py_ssize_t count,
                           bint in_vector) except -1
cdef object _read_shape(Decoder decoder)
cdef object _read_data(Decoder decoder, dtype)
cdef object _copy_of(view, dtype)
cdef object _bytes_of(flat)
