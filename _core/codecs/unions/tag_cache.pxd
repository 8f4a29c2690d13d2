@cython.final
cdef class TagCache:
    cdef Py_ssize_t count
    cdef members.NameTable type_key, wrapper_key, state_tags, tags
    cdef tuple states, variants

    @cython.locals(variant=subclasses.Variant)
    cdef object read(self, Decoder decoder)
