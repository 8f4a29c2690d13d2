cimport cython
from cpython.object cimport PyObject

from shapeshift._core.codec cimport Codec
from shapeshift._core.decoder cimport Decoder
from shapeshift._core.encoder cimport Encoder
from shapeshift._core.kernels cimport (
    likely, ss_class_is_unchanged, ss_layout, ss_member, ss_new_instance, ss_stored_member, unlikely,
)
from shapeshift._core.names cimport NameTable


@cython.final
cdef class MemberTable(NameTable):
    # Every index is below `count`.
    cdef ss_layout layout
    cdef readonly object cls
    cdef readonly tuple attributes, codecs
    cdef object template
    # Each member's data descriptor, or None, when the table was made.
    cdef tuple descriptors
    cdef bint is_outdated

    cdef object look_up(self, Py_ssize_t index, instance)
    cdef void compare_with_class(self) noexcept
    cdef bint has_all_attributes_of(self, instance) noexcept
    cdef object blank(self)
    cdef object fill(self, instance, Decoder decoder, Py_ssize_t base)

    cdef inline void follow_class(self) noexcept:
        if unlikely(not ss_class_is_unchanged(&self.layout)):
            self.compare_with_class()

    cdef inline object get(self, Py_ssize_t index, instance):
        cdef PyObject *stored = ss_stored_member(&self.layout, self.members + index, instance)
        if likely(stored != NULL):
            return <object>stored
        return self.look_up(index, instance)

    cdef inline object read(self, Py_ssize_t index, Decoder decoder):
        cdef ss_member *member = self.members + index
        if member.kinds:
            return decoder.read_plain(member.kinds)
        return (<Codec>member.codec).read(decoder)

    cdef inline int write(self, Py_ssize_t index, Encoder encoder, value) except -1:
        cdef ss_member *member = self.members + index
        if member.scalars and encoder.try_write_scalar(value, member.scalars):
            return 0
        return (<Codec>member.codec).write(encoder, value)

    cdef inline object instantiate(self, Decoder decoder, Py_ssize_t base):
        if unlikely(not ss_class_is_unchanged(&self.layout)):
            return self.fill(self.blank(), decoder, base)
        instance = ss_new_instance(&self.layout, decoder.items + base, ())
        decoder.top = base
        return instance
