from libc.stdint cimport int64_t

cdef double _INFINITY, _NAN
cdef object _copysign


@cython.locals(exponent=int64_t, fraction=int64_t, size=double)
cdef double from_half(int bits) except? -1.5
@cython.locals(size=double, spread=double)
cdef bint fits_single(double value) except -1
@cython.locals(sign=int, size=double, units=int64_t, exponent=int)
cdef int to_half(double value) except -2
