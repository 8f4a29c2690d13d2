# Cython makes a method call of str.isascii, which is the twin of this. It needs a str.

cdef extern from "Python.h":
    bint is_ascii "PyUnicode_IS_ASCII" (object text)
