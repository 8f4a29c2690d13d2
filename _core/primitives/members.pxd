from cpython.object cimport PyObject
from cpython.ref cimport Py_XINCREF
from libc.stdint cimport int64_t

from shapeshift._core.primitives.kernels cimport (
    PyObject_CallMethodNoArgs, likely, ss_call_with_members, ss_class_is_unchanged, ss_differing_members, ss_layout,
    ss_member, ss_member_entry, ss_name_index, ss_new_instance, ss_stored_member, ss_trailing_zeros, unlikely,
)
from shapeshift._core.primitives.stack cimport ValueStack


cdef class NameTable:
    # Every index is below `count`.
    cdef ss_member *members
    cdef ss_name_index by_text
    cdef readonly Py_ssize_t count
    cdef readonly tuple names, encoded_names
    cdef readonly dict indexes
    cdef readonly bint is_encoded
    # What the C structures borrow from.
    cdef list lent


@cython.final
cdef class MemberTable(NameTable):
    cdef ss_layout layout
    cdef readonly object cls
    cdef readonly tuple attributes, plans
    cdef tuple parameters
    cdef object template, by_names
    cdef readonly Py_ssize_t longest_name
    # Each member's data descriptor, or None, when the table was made.
    cdef tuple descriptors
    cdef bint is_outdated

    cdef object look_up(self, Py_ssize_t index, instance)
    cdef void compare_with_class(self) noexcept
    cdef bint has_all_attributes_of(self, instance) noexcept
    cdef object gather_entries(self, ValueStack stack, Py_ssize_t base, absent)
    cdef object gather_by_names(self, ValueStack stack, Py_ssize_t base)
    cdef bint try_assign(self, instance, attribute, value) except -1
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

    cdef inline int64_t sole_kinds_at(self, Py_ssize_t index) noexcept:
        return self.members[index].sole_kinds

    cdef inline object stored(self, Py_ssize_t index, instance):
        cdef PyObject *stored = ss_stored_member(&self.layout, self.members + index, instance)
        return <object>(stored if likely(stored != NULL) else <PyObject *>self)

    cdef inline tuple items_of(self, value):
        return <tuple>value

    cdef inline object plan_at(self, Py_ssize_t index):
        return <object>self.members[index].plan

    cdef inline object attribute_at(self, Py_ssize_t index):
        return <object>self.members[index].attribute

    cdef inline object entry(self, Py_ssize_t index, dict entries, Py_ssize_t ordinal, absent):
        return ss_member_entry(self.members + index, entries, ordinal, absent)

    cdef inline int64_t differing(self, instance) noexcept:
        return ss_differing_members(&self.layout, instance) if self.count < 64 else -1

    cdef inline Py_ssize_t lowest(self, int64_t bits) noexcept:
        return ss_trailing_zeros(bits)

    cdef inline bint fill_constants(self, ValueStack stack, Py_ssize_t base) noexcept:
        cdef PyObject **places = stack.items + base
        cdef ss_member *members = self.members
        cdef bint is_whole = True
        cdef Py_ssize_t at
        for at in range(self.count):
            if places[at] == NULL:
                places[at] = members[at].filler
                Py_XINCREF(places[at])
                is_whole &= places[at] != NULL
        return is_whole

    cdef inline object call(self, function, first, ValueStack stack, Py_ssize_t base, absent):
        return ss_call_with_members(&self.layout, function, first, stack.items + base, self.parameters, absent)

    cdef inline object call_method(self, instance, name):
        return PyObject_CallMethodNoArgs(instance, name)

    cdef inline object instantiate(self, ValueStack stack, Py_ssize_t base):
        if unlikely(not ss_class_is_unchanged(&self.layout)):
            return self.fill(self.blank(), stack, base)
        instance = ss_new_instance(&self.layout, stack.items + base, ())
        stack.top = base
        return instance
