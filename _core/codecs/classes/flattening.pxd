from shapeshift._core.codecs cimport member_plans, omission
from shapeshift._core.codecs.classes cimport classes, makers, writing
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _ABSENT


@cython.final
cdef class Group:
    cdef readonly classes.ClassCodec codec
    cdef readonly object attribute, default_of
    cdef bint takes_none


cdef class FlatMaker(makers.Maker):
    cdef classes.ClassCodec own
    cdef tuple groups

    @cython.locals(group=Group, start=Py_ssize_t, stop=Py_ssize_t, index=Py_ssize_t, top=Py_ssize_t,
                   own_base=Py_ssize_t)
    cdef object make(self, Decoder decoder, Py_ssize_t base, instance)


cdef class FlatCodec(classes.ClassCodec):
    cdef classes.ClassCodec own
    cdef tuple groups

    @cython.locals(group=Group, start=Py_ssize_t, stop=Py_ssize_t, at=Py_ssize_t, is_absent=bint)
    cdef int fill_missing(self, Decoder decoder, Py_ssize_t base, strays) except -1
    @cython.locals(gathered=Gathered, callbacks=writing.WritingCallbacks)
    cdef int write_tagged(self, Encoder encoder, value, tag_name, tag) except -1


@cython.locals(at=Py_ssize_t)
cdef Py_ssize_t _push_again(Decoder decoder, Py_ssize_t start, Py_ssize_t stop) except -1


@cython.final
@cython.freelist(4)
cdef class Gathered:
    cdef list chosen, callbacks, left_out

    @cython.locals(flat=FlatCodec, own=classes.ClassCodec, items=list, index=Py_ssize_t)
    cdef object add(self, classes.ClassCodec codec, Encoder encoder, value)
    @cython.locals(start=Py_ssize_t, index=Py_ssize_t, selection=writing.Selection, member=member_plans.MemberPlan)
    cdef int _add_group(self, Group group, Encoder encoder, item) except -1
