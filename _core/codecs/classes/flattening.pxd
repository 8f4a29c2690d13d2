from shapeshift._core.codecs.classes cimport writing

@cython.final
cdef class Group:
    cdef readonly classes.ClassCodec codec
    cdef readonly object attribute, default_of
    cdef bint takes_none


cdef class FlatMaker(makers.Maker):
    cdef classes.ClassCodec own
    cdef tuple groups


cdef class FlatCodec(classes.ClassCodec):
    cdef classes.ClassCodec own
    cdef tuple groups
    cdef bint keeps_order

    @cython.locals(group=Group, start=Py_ssize_t, stop=Py_ssize_t, at=Py_ssize_t, is_absent=bint)
    cdef int fill_missing(self, Decoder decoder, Py_ssize_t base, strays) except -1
    @cython.locals(callbacks=writing.WritingCallbacks)
    cdef int write_tagged(self, Encoder encoder, value, tag_name, tag) except -1


cdef bint _is_whole(classes.ClassCodec codec, value) except -1
cdef Py_ssize_t _push_again(Decoder decoder, Py_ssize_t start, Py_ssize_t stop) except -1


@cython.final
@cython.freelist(4)
cdef class Gathered:
    cdef list chosen, callbacks, left_out

    cdef object add(self, classes.ClassCodec codec, Encoder encoder, value)
    @cython.locals(index=Py_ssize_t, selection=writing.Selection, member=member_plans.MemberPlan)
    cdef int _add_group(self, Group group, Encoder encoder, item) except -1
