cdef class InstanceCodec(adapters.WrapperCodec):
    cdef object outline, as_it_is, classes, names
    cdef bint needs_writing

    cdef object _read_other(self, reading.PlainDecoder source, item)
