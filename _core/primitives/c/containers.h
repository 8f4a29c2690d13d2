/* Lists and dicts made in one step from a run of finished values. */
#ifndef SS_CONTAINERS_H
#define SS_CONTAINERS_H

#include "cpython.h"

/* On success the list has taken the references. */
SS_INLINE PyObject *ss_list_of(PyObject **items, Py_ssize_t count) {
    PyObject *list = ss_list_to_fill(count);
    if (SS_LIKELY(list)) {
        for (Py_ssize_t at = 0; at < count; at++) PyList_SET_ITEM(list, at, items[at]);
    }
    return list;
}

/* The same, for tuple or a subclass of it. No code of the class runs. */
SS_INLINE PyObject *ss_tuple_of(PyTypeObject *cls, PyObject **items, Py_ssize_t count) {
    /* From 3.14 a tuple has a hash to set up, which only its own constructor knows how to do. */
    int is_direct = cls != &PyTuple_Type && SS_TRUSTED && PY_VERSION_HEX < 0x030E0000;
    PyObject *tuple = is_direct ? cls->tp_alloc(cls, count) : PyTuple_New(count);
    if (SS_UNLIKELY(!tuple)) return NULL;
    for (Py_ssize_t at = 0; at < count; at++) PyTuple_SET_ITEM(tuple, at, items[at]);
    if (cls == &PyTuple_Type && count) {
        /* The collector would find out for itself that a tuple of scalars is in no cycle, at greater cost. */
        unsigned long flags = 0;
        for (Py_ssize_t at = 0; at < count; at++) flags |= Py_TYPE(items[at])->tp_flags;
        if (!(flags & Py_TPFLAGS_HAVE_GC)) PyObject_GC_UnTrack(tuple);
    }
    if (is_direct || cls == &PyTuple_Type) return tuple;
    for (Py_ssize_t at = 0; at < count; at++) Py_INCREF(items[at]);
    PyObject *arguments = PyTuple_Pack(1, tuple), *made = arguments ? PyTuple_Type.tp_new(cls, arguments, NULL) : NULL;
    Py_XDECREF(arguments);
    Py_DECREF(tuple);
    for (Py_ssize_t at = 0; made && at < count; at++) Py_DECREF(items[at]);
    return made;
}

/* A frozenset can be added to while there is only one reference to it. */
#define ss_empty_set(frozen) ((frozen) ? PyFrozenSet_New(NULL) : PySet_New(NULL))

/* Records repeat their keys, and the name cache gives repeated keys one identity. So a dict whose keys were
   seen together before is a copy of a template: no hashing, no probing, no growth and no duplicates. */
#define SS_TEMPLATE_BITS 8
#define SS_WIDEST_TEMPLATE 128

typedef struct {
    uint64_t candidate; /* The hash of the last keys that missed here. Keys that miss twice get the slot. */
    PyObject *template;
} ss_template;

typedef struct {
    ss_template templates[1 << SS_TEMPLATE_BITS];
} ss_template_cache;

SS_INLINE int ss_has_keys(PyObject *template, PyObject **pairs, Py_ssize_t count) {
    if (!template || PyDict_GET_SIZE(template) != count) return 0;
    ss_entry *entries = ss_dict_entries(template);
    if (!entries) return 0;
    for (Py_ssize_t at = 0; at < count; at++) {
        if (entries[at].key != pairs[2 * at]) return 0;
    }
    return 1;
}

SS_OUTLINE int ss_learn_template(ss_template *pair, PyObject **pairs, Py_ssize_t count) {
    for (Py_ssize_t at = 0; at < count; at++) {
        if (!PyUnicode_CheckExact(pairs[2 * at]) || PyUnicode_GET_LENGTH(pairs[2 * at]) > 64) return 0;
    }
    PyObject *template = PyDict_New();
    for (Py_ssize_t at = 0; template && at < count; at++) {
        if (PyDict_SetItem(template, pairs[2 * at], Py_None) < 0) Py_CLEAR(template);
    }
    if (!template) return -1;
    Py_XSETREF(pair[1].template, pair[0].template);
    pair[0].template = template;
    return 0;
}

/* A dict of `count` key-value pairs, having taken their references. None if the keys have no template. */
SS_INLINE PyObject *ss_dict_from_template(ss_template_cache *cache, PyObject **pairs, Py_ssize_t count) {
    if (count == 0) return PyDict_New();
    if (!SS_TRUSTED || count > SS_WIDEST_TEMPLATE) Py_RETURN_NONE;
    uint64_t hash = 0;
    for (Py_ssize_t at = 0; at < count; at++) hash = (hash << 5 | hash >> 59) + (uintptr_t)pairs[2 * at];
    hash *= 0x9E3779B97F4A7C15u;
    ss_template *pair = cache->templates + (hash >> (65 - SS_TEMPLATE_BITS) << 1);
    PyObject *template = pair[0].template;
    if (!ss_has_keys(template, pairs, count) && !ss_has_keys(template = pair[1].template, pairs, count)) {
        if (pair[0].candidate == hash || pair[1].candidate == hash) {
            if (ss_learn_template(pair, pairs, count) < 0) return NULL;
        } else {
            pair[1].candidate = pair[0].candidate;
            pair[0].candidate = hash;
        }
        Py_RETURN_NONE;
    }
    PyObject *dict = ss_fill_template(template, pairs + 1, 2);
    if (SS_LIKELY(dict)) {
        for (Py_ssize_t at = 0; at < count; at++) Py_DECREF(pairs[2 * at]);
    }
    return dict;
}

SS_OUTLINE void ss_forget_templates(ss_template_cache *cache) {
    for (size_t at = 0; at < 1 << SS_TEMPLATE_BITS; at++) Py_CLEAR(cache->templates[at].template);
}

#endif
