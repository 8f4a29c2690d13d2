cdef class PlainDecoder(tree_decoder.TreeDecoder):
    cdef object find_any_codec, links
    cdef readonly bint reads_attributes
    cdef dict stand_ins, homes

    cdef object read_in_its_place(self, codec.Codec inner, value)
    cdef object written(self, codec.Codec inner, value)
    cdef int64_t _number_due(self) except -1


cdef class NullAsNanDecoder(PlainDecoder):
    pass
