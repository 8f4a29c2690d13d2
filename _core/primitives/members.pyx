"""A class's members. members.py is the twin, and documents the interface."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.string cimport memcpy

from shapeshift._core.primitives.kernels cimport SS_INLINE_NAME

from cpython.object cimport PyTypeObject

from shapeshift._core.primitives.kernels cimport (
    SS_MOST_SHARED_NAMES, ss_blank_instance, ss_fill_instance, ss_find_shared, ss_forget_layout, ss_getter,
    ss_has_all_attributes, ss_has_descriptors, ss_slot_offset,
)

import sys

from shapeshift._core import user_code


cdef class NameTable:
    def __init__(self, names, encoded_names):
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
        self.count = len(self.names)

    def __dealloc__(self):
        PyMem_Free(self.members)


cdef str DICT_NAME = "__dict__", KNOWN_NAME = "__init__"


cdef class MemberTable(NameTable):
    def __init__(self, cls, attributes, names, encoded_names, codecs):
        cdef Py_ssize_t at
        cdef ss_member *member
        if not isinstance(cls, type):
            raise TypeError("a table needs a class")
        NameTable.__init__(self, names, encoded_names)
        self.cls = cls
        self.attributes = tuple([sys.intern(attribute) for attribute in attributes])
        self.codecs = tuple(codecs)
        self.layout.cls = <PyTypeObject *>cls
        self.layout.members = self.members
        self.layout.count = self.count
        self.layout.searches_left = 64
        self.descriptors = tuple([user_code.data_descriptor(cls, attribute) for attribute in self.attributes])
        self.layout.version = -1
        self.layout.known_name = <PyObject *>KNOWN_NAME
        self.layout.getter = ss_getter(self.layout.cls)
        in_dict = []
        for at in range(self.count):
            member = self.members + at
            codec = self.codecs[at]
            attribute = self.attributes[at]
            member.codec = <PyObject *>codec
            member.kinds = codec.kinds
            member.scalars = codec.scalars
            member.attribute = <PyObject *>attribute
            member.ordinal = member.shared = -1
            if not user_code.reads_plainly(cls):
                continue
            descriptor = self.descriptors[at]
            if descriptor is not None:
                member.slot = ss_slot_offset(self.layout.cls, descriptor)
                self.layout.in_slots += member.slot != 0
            elif cls.__dictoffset__:
                member.ordinal = len(in_dict)
                in_dict.append(attribute)
        self.layout.in_dict = len(in_dict)
        if self.layout.in_dict > SS_MOST_SHARED_NAMES:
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

    cdef object blank(self):
        return ss_blank_instance(&self.layout, ())

    cdef object fill(self, instance, ValueStack stack, Py_ssize_t base):
        self.follow_class()
        if self.is_outdated:
            stack.resume_collection()
            for at in range(self.count):
                user_code.assign(instance, self.attributes[at], stack.held(base + at))
            stack.drop(base)
            return instance
        ss_fill_instance(&self.layout, instance, stack.items + base)
        stack.top = base
        return instance
