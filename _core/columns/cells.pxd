cdef object _checked(value, cls)
