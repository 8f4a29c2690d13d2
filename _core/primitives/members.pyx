"""A class's members. members.py is the twin, and documents the interface."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyTypeObject
from libc.string cimport memcpy

from shapeshift._core.primitives.kernels cimport (
    SS_INLINE_NAME, SS_MOST_SHARED_NAMES, ss_add_name, ss_blank_instance, ss_fill_instance, ss_fill_template,
    ss_find_shared, ss_forget_layout, ss_getter, ss_has_all_attributes, ss_has_descriptors, ss_name, ss_slot_offset,
)
from shapeshift._core.tokens cimport Kind

import sys

from shapeshift._core cimport user_code

from shapeshift._core import user_code


cdef class NameTable:
    def __init__(self, names, encoded_names, aliases=()):
        cdef bytes encoded
        cdef Py_ssize_t at
        if self.members != NULL:
            raise TypeError("a table is filled once")
        self.names = tuple(names)
        self.encoded_names = tuple(encoded_names)
        self.members = <ss_member *>PyMem_Calloc(len(self.names) + 1, sizeof(ss_member))
        if self.members == NULL:
            raise MemoryError
        self.is_encoded = None not in self.encoded_names
        for at in range(len(self.names) if self.is_encoded else 0):
            encoded = self.encoded_names[at]
            self.members[at].encoded = encoded
            self.members[at].encoded_size = len(encoded)
            memcpy(self.members[at].head, <char *>encoded, min(len(encoded), <Py_ssize_t>SS_INLINE_NAME))
        self.indexes = {name: at for at, name in enumerate(self.names)} | dict(aliases)
        self.lent = []
        # At most a quarter full, so that a name which is not here mostly meets an empty slot at once.
        self.by_text.bits = (4 * len(self.indexes) | 7).bit_length()
        self.by_text.slots = <ss_name *>PyMem_Calloc(<size_t>1 << self.by_text.bits, sizeof(ss_name))
        if self.by_text.slots == NULL:
            raise MemoryError
        for name, at in self.indexes.items():
            if not 0 <= at < len(self.names):
                raise IndexError("an alias is of no name")
            encoded = name.encode("utf-8", "surrogatepass")
            self.lent.append(encoded)
            ss_add_name(&self.by_text, encoded, len(encoded), at)
        self.count = len(self.names)

    def __dealloc__(self):
        PyMem_Free(self.members)
        PyMem_Free(self.by_text.slots)


cdef extern from "Python.h":
    int PyObject_GenericSetAttr(object, object, object) except -1


cdef str DICT_NAME = "__dict__", KNOWN_NAME = "__init__"


cdef PyObject *lend(list lent, tuple one_or_none) except? NULL:
    lent.append(one_or_none)
    return <PyObject *>one_or_none[0] if one_or_none else NULL


cdef class MemberTable(NameTable):
    def __init__(self, cls, plans, encoded_names):
        cdef Py_ssize_t at
        cdef ss_member *member
        if not isinstance(cls, type):
            raise TypeError("a table needs a class")
        self.plans = tuple(plans)
        aliases = [(alias, at) for at, plan in enumerate(self.plans) for alias in plan.aliases]
        NameTable.__init__(self, [plan.name for plan in self.plans], encoded_names, aliases)
        self.cls = cls
        self.longest_name = max(map(len, self.names), default=0)
        self.attributes = tuple([sys.intern(plan.attribute) for plan in self.plans])
        self.parameters = tuple([sys.intern(plan.parameter) for plan in self.plans if plan.parameter])
        self.layout.cls = <PyTypeObject *>cls
        self.layout.members = self.members
        self.layout.count = self.count
        self.layout.searches_left = 64
        self.descriptors = tuple([user_code.data_descriptor(cls, attribute) for attribute in self.attributes])
        self.layout.version = -1
        self.layout.known_name = <PyObject *>KNOWN_NAME
        self.layout.getter = ss_getter(self.layout.cls)
        in_dict = []
        reads_plainly = user_code.reads_plainly(cls)
        for at in range(self.count):
            member = self.members + at
            plan = self.plans[at]
            attribute = self.attributes[at]
            member.plan = <PyObject *>plan
            member.kinds, member.scalars = plan.kinds(), plan.scalars()
            member.sole_kinds = member.kinds if 0 < member.kinds <= Kind.SCALAR else 0
            member.parameter = lend(self.lent, (sys.intern(plan.parameter),) if plan.parameter else ())
            member.filler = lend(self.lent, plan.constant())
            member.omitted = lend(self.lent, plan.omitted())
            member.attribute = <PyObject *>attribute
            member.ordinal = member.shared = -1
            if cls is dict:
                member.ordinal = at
            if cls is dict or not reads_plainly:
                continue
            descriptor = self.descriptors[at]
            if issubclass(cls, tuple) and type(descriptor).__name__ == "_tuplegetter":
                member.slot = ~<Py_ssize_t>descriptor.__reduce__()[1][0]
            elif descriptor is not None:
                member.slot = ss_slot_offset(self.layout.cls, descriptor)
                self.layout.in_slots += member.slot != 0
            elif cls.__dictoffset__:
                member.ordinal = len(in_dict)
                in_dict.append(attribute)
        self.layout.in_dict = len(in_dict)
        if cls is dict:
            self.template = dict.fromkeys(self.attributes)
        elif self.layout.in_dict > SS_MOST_SHARED_NAMES:
            self.template = dict.fromkeys(in_dict)
            self.layout.dict_name = <PyObject *>DICT_NAME
            self.layout.template = <PyObject *>self.template

    cdef object look_up(self, Py_ssize_t index, instance):
        ss_find_shared(&self.layout)
        return user_code.get(instance, self.attributes[index])

    cdef void compare_with_class(self) noexcept:
        if not self.is_outdated and not ss_has_descriptors(&self.layout, self.descriptors):
            self.is_outdated = True
            ss_forget_layout(&self.layout)

    cdef bint has_all_attributes_of(self, instance) noexcept:
        if ss_has_all_attributes(&self.layout, instance):
            return True
        ss_find_shared(&self.layout)
        return ss_has_all_attributes(&self.layout, instance)

    cdef object gather_entries(self, ValueStack stack, Py_ssize_t base, absent):
        cdef Py_ssize_t at = 0
        while at < self.count and stack.items[base + at] != <PyObject *>absent:
            at += 1
        if at == self.count and self.template is not None:
            entries = ss_fill_template(self.template, stack.items + base, 1)
            stack.top = base
            return entries
        for at in range(self.count):
            if stack.items[base + at] != <PyObject *>absent:
                stack.push(self.attribute_at(at))
                stack.push(stack.held(base + at))
        entries = stack.gather_dict(base + self.count, None)
        stack.drop(base)
        return entries

    cdef object gather_by_names(self, ValueStack stack, Py_ssize_t base):
        if self.by_names is None:
            self.by_names = dict.fromkeys(self.names)
        if len(self.by_names) != stack.top - base:
            raise ValueError("each member needs one value, and a name of its own")
        entries = ss_fill_template(self.by_names, stack.items + base, 1)
        stack.top = base
        return entries

    cdef bint try_assign(self, instance, attribute, value) except -1:
        try:
            PyObject_GenericSetAttr(instance, attribute, value)
        except AttributeError:
            return False
        return True

    cdef object blank(self):
        return ss_blank_instance(&self.layout, ())

    cdef object fill(self, instance, ValueStack stack, Py_ssize_t base):
        self.follow_class()
        if self.is_outdated:
            for at in range(self.count):
                user_code.assign(instance, self.attributes[at], stack.held(base + at))
            stack.drop(base)
            return instance
        ss_fill_instance(&self.layout, instance, stack.items + base)
        stack.top = base
        return instance
