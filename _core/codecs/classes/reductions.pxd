cdef class NamedCodec(codec.Codec):
    cdef object names


@cython.final
cdef class Reduction:
    cdef object cls, reduce, names
    cdef str label
    cdef Codec others
    cdef states.StateCodec state
    cdef public bint can_be_blank, takes_new_arguments, may_be_another

    cdef int write(self, Encoder encoder, value) except -1
    cdef object read(self, Decoder decoder)


cdef class ReducedCodec(states.StateCodec):
    cdef public Reduction reduction


cdef object _next_key(Decoder decoder)
cdef object _begin_whole(Decoder decoder)
cdef int _end_whole(Decoder decoder, before) except -1
