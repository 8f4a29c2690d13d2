/* Getting and setting the members of one class without looking their names up. */
#ifndef SS_MEMBERS_H
#define SS_MEMBERS_H

#include "collector.h"
#include <structmember.h>

#define SS_INLINE_NAME 32

typedef struct {
    ss_byte head[SS_INLINE_NAME]; /* The start of the encoded name, padded with zeros. */
    const ss_byte *encoded;
    Py_ssize_t encoded_size;
    int64_t kinds, sole_kinds, scalars;
    /* These five are borrowed from the table that owns this. The last three may be NULL. */
    PyObject *plan, *attribute, *parameter, *filler, *omitted;
    Py_ssize_t slot;             /* The offset of its slot, or 0, or in a tuple the complement of its index. */
    Py_ssize_t ordinal;          /* Its place among the members that __dict__ holds, or -1. */
    Py_ssize_t shared;           /* Its shared index, or -1. */
} ss_member;

typedef struct {
    PyTypeObject *cls;
    ss_member *members;
    Py_ssize_t count, in_slots, in_dict;
    int all_shared;
    int searches_left; /* A class whose table of names is full of others will never share these. */
    uint8_t order[SS_MOST_SHARED_NAMES];
    PyObject *template; /* For a class with too many members to share: their names, in order. */
    PyObject *dict_name, *known_name; /* "__dict__", and a name that every class has. */
    void *getter;    /* The class's tp_getattro when this was made. */
    int64_t version; /* The class's version when this was last found to describe it, or -1. */
} ss_layout;

#define ss_getter(cls) ((void *)(cls)->tp_getattro)

/* CPython gives a class a new version whenever it or a base is changed, or 0 once it has changed too often. */
SS_INLINE int ss_class_is_unchanged(const ss_layout *layout) {
#ifdef Py_GIL_DISABLED
    return layout->version == 0;
#else
    return layout->version == (int64_t)layout->cls->tp_version_tag;
#endif
}

/* Whether the class still has these data descriptors, or None, under its members' names. */
SS_OUTLINE int ss_has_descriptors(ss_layout *layout, PyObject *descriptors) {
#ifdef Py_GIL_DISABLED
    layout->version = 0; /* Members are always reached by name here. */
    return 1;
#else
    PyObject *bases = layout->cls->tp_mro;
    if (!bases || ss_getter(layout->cls) != layout->getter) return 0;
    for (Py_ssize_t at = 0; at < layout->count; at++) {
        PyObject *found = NULL;
        for (Py_ssize_t next = 0; !found && next < PyTuple_GET_SIZE(bases); next++) {
            PyObject *names = ((PyTypeObject *)PyTuple_GET_ITEM(bases, next))->tp_dict;
            found = names ? PyDict_GetItem(names, layout->members[at].attribute) : NULL;
        }
        if ((found && Py_TYPE(found)->tp_descr_set ? found : Py_None) != PyTuple_GET_ITEM(descriptors, at)) return 0;
    }
    /* Looking a name up is what gives a changed class its next version. */
    if (!layout->cls->tp_version_tag) Py_XDECREF(PyType_Type.tp_getattro((PyObject *)layout->cls, layout->known_name));
    PyErr_Clear();
    layout->version = layout->cls->tp_version_tag ? (int64_t)layout->cls->tp_version_tag : -1;
    return 1;
#endif
}

/* From now on, every member is reached by its name. */
SS_OUTLINE void ss_forget_layout(ss_layout *layout) {
    for (ss_member *member = layout->members; member < layout->members + layout->count; member++) {
        member->slot = 0;
        member->ordinal = member->shared = -1;
    }
    layout->in_slots = layout->in_dict = layout->searches_left = 0;
    layout->version = -1;
}

/* The offset of the slot that a class attribute describes, or 0. */
SS_OUTLINE Py_ssize_t ss_slot_offset(PyTypeObject *cls, PyObject *descriptor) {
    if (!Py_IS_TYPE(descriptor, &PyMemberDescr_Type) || !PyType_IsSubtype(cls, PyDescr_TYPE(descriptor))) return 0;
#ifdef Py_GIL_DISABLED
    return 0; /* Another thread may release the value between the load and the new reference. */
#else
    PyMemberDef *definition = ((PyMemberDescrObject *)descriptor)->d_member;
    return definition->type == T_OBJECT_EX && definition->flags == 0 ? definition->offset : 0;
#endif
}

/* The names enter the class's table with its first instance, so this is tried again after slow accesses. */
SS_OUTLINE void ss_find_shared(ss_layout *layout) {
    if (!SS_TRUSTED || layout->all_shared || !layout->searches_left || layout->template) return;
    layout->searches_left--;
    Py_ssize_t found = 0;
    for (ss_member *member = layout->members; member < layout->members + layout->count; member++) {
        if (member->ordinal < 0) continue;
        member->shared = ss_shared_index(layout->cls, member->attribute);
        if (member->shared >= 0) layout->order[member->ordinal] = (uint8_t)member->shared, found++;
    }
    layout->all_shared = found == layout->in_dict;
}

/* A member's value, borrowed, where it can be had without running code. Otherwise NULL. */
SS_INLINE PyObject *ss_stored_member(const ss_layout *layout, const ss_member *member, PyObject *instance) {
    if (SS_UNLIKELY(!Py_IS_TYPE(instance, layout->cls))) return NULL;
    if (member->slot > 0) return *(PyObject **)((char *)instance + member->slot);
    if (SS_LIKELY(member->shared >= 0)) {
        PyObject **values = ss_instance_values(instance);
        if (SS_LIKELY(values)) return values[member->shared];
    }
    if (member->slot) return ~member->slot < Py_SIZE(instance) ? ((PyTupleObject *)instance)->ob_item[~member->slot] : NULL;
    PyObject *dict = member->ordinal < 0 ? NULL : PyDict_CheckExact(instance) ? instance : ss_existing_dict(instance);
    ss_entry *entries = dict && member->ordinal < PyDict_GET_SIZE(dict) ? ss_dict_entries(dict) : NULL;
    return entries && ss_same_text(entries[member->ordinal].key, member->attribute) ? entries[member->ordinal].value : NULL;
}

/* One bit for each member that is not its `omitted` object, or -1 if one is out of reach. Needs at most 63. */
SS_INLINE int64_t ss_differing_members(const ss_layout *layout, PyObject *instance) {
    const ss_member *members = layout->members;
    int64_t bits = 0;
    int missing = !Py_IS_TYPE(instance, layout->cls);
    if (missing) return -1;
    if (layout->in_slots == layout->count) {
        for (Py_ssize_t at = layout->count; at--;) {
            PyObject *value = *(PyObject **)((char *)instance + members[at].slot);
            missing |= !value;
            bits = 2 * bits + (value != members[at].omitted);
        }
        return missing ? -1 : bits;
    }
    PyObject **shared = layout->all_shared && layout->in_dict == layout->count ? ss_instance_values(instance) : NULL;
    for (Py_ssize_t at = layout->count; at--;) {
        PyObject *value = shared ? shared[members[at].shared] : ss_stored_member(layout, members + at, instance);
        missing |= !value;
        bits = 2 * bits + (value != members[at].omitted);
    }
    return missing ? -1 : bits;
}

/* A member's entry in an exact dict, or `absent`. It is likely to be the one at `ordinal`. */
SS_INLINE PyObject *ss_member_entry(const ss_member *member, PyObject *dict, Py_ssize_t ordinal, PyObject *absent) {
    ss_entry *entries = (size_t)ordinal < (size_t)PyDict_GET_SIZE(dict) ? ss_dict_entries(dict) : NULL;
    if (SS_LIKELY(entries) && ss_same_text(entries[ordinal].key, member->attribute)) {
        return Py_NewRef(entries[ordinal].value);
    }
#ifdef Py_GIL_DISABLED
    PyObject *value;
    return PyDict_GetItemRef(dict, member->attribute, &value) ? value : Py_NewRef(absent);
#else
    PyObject *value = PyDict_GetItemWithError(dict, member->attribute);
    return value ? Py_NewRef(value) : PyErr_Occurred() ? NULL : Py_NewRef(absent);
#endif
}

/* Calls a function with `first`, unless that is None, and by keyword with each value that has a parameter and is
   not `absent`. `parameters` are those of all the members that have one. */
SS_OUTLINE PyObject *ss_call_with_members(const ss_layout *layout, PyObject *function, PyObject *first,
                                          PyObject **values, PyObject *parameters, PyObject *absent) {
    PyObject *few[32], *result = NULL;
    PyObject **arguments = layout->count < 32 ? few : (PyObject **)PyMem_Malloc((layout->count + 1) * sizeof *few);
    if (!arguments) return PyErr_NoMemory();
    Py_ssize_t count = 0, named = 0;
    arguments[0] = first;
    for (Py_ssize_t at = 0; at < layout->count; at++) {
        if (layout->members[at].parameter && values[at] != absent) arguments[++count] = values[at];
    }
    PyObject *names = count == PyTuple_GET_SIZE(parameters) ? Py_NewRef(parameters) : PyTuple_New(count);
    for (Py_ssize_t at = 0; names && names != parameters && at < layout->count; at++) {
        PyObject *name = layout->members[at].parameter;
        if (name && values[at] != absent) PyTuple_SET_ITEM(names, named++, Py_NewRef(name));
    }
    if (names) result = PyObject_Vectorcall(function, arguments + (first == Py_None), first != Py_None, names);
    Py_XDECREF(names);
    if (arguments != few) PyMem_Free(arguments);
    return result;
}

/* Whether an instance's value array holds nothing but members. It is 0 too where that cannot be counted. */
SS_INLINE int ss_has_all_attributes(const ss_layout *layout, PyObject *instance) {
    PyObject **values = NULL;
    int count = 0;
    if (!Py_IS_TYPE(instance, layout->cls)) return 0;
    for (const ss_member *member = layout->members; member < layout->members + layout->count; member++) {
        if (member->shared < 0) continue;
        if (!values && !(values = ss_instance_values(instance))) return 0;
        count += values[member->shared] != NULL;
    }
    return values && count == ss_count_insertions(instance, values);
}

SS_OUTLINE int ss_fill_by_names(ss_layout *layout, PyObject *instance, PyObject **values) {
    for (Py_ssize_t at = 0; at < layout->count; at++) {
        if (PyObject_GenericSetAttr(instance, layout->members[at].attribute, values[at]) < 0) return -1;
    }
    for (Py_ssize_t at = 0; at < layout->count; at++) Py_DECREF(values[at]);
    ss_find_shared(layout);
    return 0;
}

/* Needs an instance of exactly the class, with nothing in it. On success it has taken the references. */
SS_INLINE int ss_fill_blank(ss_layout *layout, PyObject *instance, PyObject **values) {
    const ss_member *members = layout->members;
    PyObject **shared = layout->all_shared && layout->in_dict ? ss_instance_values(instance) : NULL;
    if (layout->in_slots + (shared ? layout->in_dict : 0) < layout->count) {
        return ss_fill_by_names(layout, instance, values);
    }
    for (Py_ssize_t at = 0; at < layout->count; at++) {
        *(members[at].slot ? (PyObject **)((char *)instance + members[at].slot) : shared + members[at].shared) = values[at];
    }
    if (shared) ss_record_insertions(instance, shared, layout->order, (int)layout->in_dict);
    return 0;
}

/* The same for an instance that other code may have seen, and changed, since it was made. */
SS_OUTLINE int ss_fill_instance(ss_layout *layout, PyObject *instance, PyObject **values) {
    int blank = Py_IS_TYPE(instance, layout->cls);
    for (Py_ssize_t at = 0; blank && at < layout->count; at++) {
        blank = !ss_stored_member(layout, layout->members + at, instance);
    }
    if (blank && layout->in_dict) {
        PyObject **shared = layout->all_shared && !ss_existing_dict(instance) ? ss_instance_values(instance) : NULL;
        blank = shared && !ss_count_insertions(instance, shared);
    }
    return blank ? ss_fill_blank(layout, instance, values) : ss_fill_by_names(layout, instance, values);
}

SS_OUTLINE PyObject *ss_instance_by_template(ss_layout *layout, PyObject **values) {
    PyObject *instance = layout->cls->tp_alloc(layout->cls, 0);
    PyObject *dict = instance ? ss_fill_template(layout->template, values, 1) : NULL;
    /* Not PyObject_GenericSetDict, which in 3.13 leaves the instance looking in its empty value array. */
    if (dict && PyObject_GenericSetAttr(instance, layout->dict_name, dict) == 0) {
        Py_DECREF(dict);
        return instance;
    }
    /* The caller still counts the values as its own. */
    for (Py_ssize_t at = 0; dict && at < layout->count; at++) Py_INCREF(values[at]);
    Py_XDECREF(dict);
    Py_XDECREF(instance);
    return NULL;
}

SS_INLINE PyObject *ss_blank_instance(ss_layout *layout, PyObject *no_arguments) {
    return PyBaseObject_Type.tp_new(layout->cls, no_arguments, NULL);
}

/* What object.__new__ and an object.__setattr__ for each member would give. Needs a class that
   object.__new__ can make, and a value for every member. On success it has taken those references. */
SS_INLINE PyObject *ss_new_instance(ss_layout *layout, PyObject **values, PyObject *no_arguments) {
    const ss_member *members = layout->members;
    Py_ssize_t count = layout->count;
    PyObject *instance;
    if (layout->in_slots == count) {
        instance = ss_allocate_slotted(layout->cls, count);
        if (SS_UNLIKELY(!instance)) return NULL;
        for (Py_ssize_t at = 0; at < count; at++) *(PyObject **)((char *)instance + members[at].slot) = values[at];
        return instance;
    }
    if (layout->template && layout->in_dict == count) return ss_instance_by_template(layout, values);
    instance = ss_blank_instance(layout, no_arguments);
    if (SS_LIKELY(instance) && ss_fill_blank(layout, instance, values) < 0) Py_CLEAR(instance);
    return instance;
}

/* Whether the `readable` bytes at `from` start with the member's encoded name. */
SS_INLINE int ss_starts_with_name(const ss_member *member, const ss_byte *from, Py_ssize_t readable) {
    Py_ssize_t size = member->encoded_size;
    if (SS_UNLIKELY(readable < SS_INLINE_NAME || size > SS_INLINE_NAME)) {
        return size <= readable && memcmp(from, member->encoded, (size_t)size) == 0;
    }
    const ss_byte *expected = member->head;
    if (size > 16) {
        if ((ss_load64(from) ^ ss_load64(expected)) | (ss_load64(from + 8) ^ ss_load64(expected + 8))) return 0;
        from += 16, expected += 16, size -= 16;
    }
    const ss_byte *mask = ss_prefix_masks + 16 - size;
    return !(((ss_load64(from) & ss_load64(mask)) ^ ss_load64(expected)) |
             ((ss_load64(from + 8) & ss_load64(mask + 8)) ^ ss_load64(expected + 8)));
}

#endif
