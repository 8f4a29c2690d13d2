from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from shapeshift._core.primitives.kernels cimport (
    likely, ss_class_is_unchanged, ss_layout, ss_member, ss_new_instance, ss_stored_member, unlikely,
)
from shapeshift._core.primitives.stack cimport ValueStack


cdef class NameTable:
    cdef ss_member *members
    cdef readonly Py_ssize_t count
    cdef readonly tuple names, encoded_names
    cdef readonly bint is_encoded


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
    cdef object fill(self, instance, ValueStack stack, Py_ssize_t base)

    cdef inline void follow_class(self) noexcept:
        if unlikely(not ss_class_is_unchanged(&self.layout)):
            self.compare_with_class()

    cdef inline object get(self, Py_ssize_t index, instance):
        cdef PyObject *stored = ss_stored_member(&self.layout, self.members + index, instance)
        if likely(stored != NULL):
            return <object>stored
        return self.look_up(index, instance)

    cdef inline int64_t kinds_at(self, Py_ssize_t index) noexcept:
        return self.members[index].kinds

    cdef inline int64_t scalars_at(self, Py_ssize_t index) noexcept:
        return self.members[index].scalars

    cdef inline object codec_at(self, Py_ssize_t index):
        return <object>self.members[index].codec

    cdef inline object instantiate(self, ValueStack stack, Py_ssize_t base):
        if unlikely(not ss_class_is_unchanged(&self.layout)):
            return self.fill(self.blank(), stack, base)
        instance = ss_new_instance(&self.layout, stack.items + base, ())
        stack.top = base
        return instance
