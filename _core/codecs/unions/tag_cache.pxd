from shapeshift._core.codecs.unions cimport subclasses
from shapeshift._core.primitives cimport members
from shapeshift._core.wire.decoder cimport Decoder

cdef object _UNSURE


@cython.final
cdef class TagCache:
    cdef Py_ssize_t count
    cdef members.NameTable type_key, wrapper_key, state_tags, tags
    cdef tuple states, variants

    @cython.locals(index=Py_ssize_t, variant=subclasses.Variant)
    cdef object read(self, Decoder decoder)
