from shapeshift._core.codecs cimport omission
from shapeshift._core.codecs.classes cimport classes
from shapeshift._core.wire.decoder cimport Decoder
from shapeshift._core.wire.encoder cimport Encoder

cdef object _ABSENT


@cython.final
cdef class Group:
    cdef readonly classes.ClassCodec codec
    cdef readonly object attribute, default_of
    cdef bint takes_none


cdef class FlatCodec(classes.ClassCodec):
    cdef classes.ClassCodec own
    cdef tuple groups

    @cython.locals(group=Group, start=Py_ssize_t, stop=Py_ssize_t, at=Py_ssize_t, is_absent=bint)
    cdef int fill_missing(self, Decoder decoder, Py_ssize_t base, strays) except -1
    @cython.locals(group=Group, start=Py_ssize_t, stop=Py_ssize_t, index=Py_ssize_t, top=Py_ssize_t,
                   own_base=Py_ssize_t)
    cdef object build(self, Decoder decoder, Py_ssize_t base, instance)


@cython.locals(at=Py_ssize_t)
cdef Py_ssize_t _push_again(Decoder decoder, Py_ssize_t start, Py_ssize_t stop) except -1
@cython.locals(flat=FlatCodec, items=list, index=Py_ssize_t)
cdef object _gather(classes.ClassCodec codec, Encoder encoder, value, list chosen, list finished)
@cython.locals(start=Py_ssize_t, index=Py_ssize_t)
cdef int _gather_group(Group group, Encoder encoder, item, list chosen, list finished) except -1
