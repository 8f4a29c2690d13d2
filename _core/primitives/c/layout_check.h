/* Whether this interpreter has the layouts that cpython.h assumes, found on objects that its own functions make.

   Sizes come before fields, fields before the pointers that they hold, and reading before any writing. So a
   difference stops the check before it can do harm. */
#ifndef SS_LAYOUT_CHECK_H
#define SS_LAYOUT_CHECK_H

#include "collector.h"

#if SS_PRIVATE_API
/* Gives an object to a list that outlives the check. NULL stays NULL. */
static PyObject *ss_kept(PyObject *made, PyObject *object) {
    int failed = !object || PyList_Append(made, object) < 0;
    Py_XDECREF(object);
    return failed ? NULL : object;
}

static Py_ssize_t ss_size_of(PyObject *made, PyObject *object) {
    PyObject *size = ss_kept(made, PyObject_CallMethod(object, "__sizeof__", NULL));
    return size ? PyLong_AsSsize_t(size) : -1;
}

/* Whether the interpreter finds an object of ours to be like its own. */
static int ss_are_alike(PyObject *made, PyObject *ours, PyObject *its) {
    return ss_kept(made, ours) && PyObject_RichCompareBool(ours, its, Py_EQ) == 1 &&
           ss_size_of(made, ours) == ss_size_of(made, its) && PyObject_Hash(ours) == PyObject_Hash(its);
}

static int ss_sizes_hold(void) {
    return PyBaseObject_Type.tp_basicsize == sizeof(PyObject) && PyLong_Type.tp_itemsize == sizeof(digit) &&
           PyLong_Type.tp_basicsize == sizeof(PyVarObject) && PyFloat_Type.tp_basicsize == sizeof(PyFloatObject) &&
           PyUnicode_Type.tp_basicsize == sizeof(PyUnicodeObject) && PyList_Type.tp_basicsize == sizeof(PyListObject) &&
           PyBytes_Type.tp_basicsize == offsetof(PyBytesObject, ob_sval) + 1 &&
           PyDict_Type.tp_basicsize == sizeof(PyDictObject) && PyType_Type.tp_basicsize == sizeof(PyHeapTypeObject);
}

static int ss_numbers_hold(PyObject *made) {
    static const int64_t samples[] = {0, -5, 257, -((int64_t)1 << 45) - 3, ((int64_t)1 << 59) + 3};
    for (size_t at = 0; at < sizeof samples / sizeof *samples; at++) {
        int64_t read;
        PyObject *number = ss_kept(made, PyLong_FromLongLong(samples[at]));
        if (!number || !ss_int_value(number, &read) || read != samples[at]) return 0;
        if (!ss_are_alike(made, ss_new_int(read), number)) return 0;
    }
    PyObject *fraction = ss_kept(made, PyFloat_FromDouble(0.1));
    return fraction && ss_are_alike(made, ss_new_float(0.1), fraction);
}

static int ss_strings_hold(PyObject *made) {
    Py_ssize_t size;
    PyObject *ascii = ss_kept(made, PyUnicode_FromString("layout"));
    PyObject *wide = ss_kept(made, PyUnicode_FromString("\xE2\x82\xAC!"));
    if (!ascii || (const char *)ss_text_utf8(ascii, &size) != PyUnicode_AsUTF8(ascii) || size != 6) return 0;
    if (!wide || ss_text_utf8(wide, &size)) return 0;
    const char *utf8 = PyUnicode_AsUTF8(wide);
    if ((const char *)ss_text_utf8(wide, &size) != utf8 || size != 4) return 0;
    PyObject *ours = ss_allocate_ascii(6);
    if (ours) memcpy(ss_ascii_data(ours), "layout", 6);
    return ss_are_alike(made, ours, ascii);
}

static int ss_containers_hold(PyObject *made) {
    PyObject *list = ss_kept(made, Py_BuildValue("[OO]", Py_True, Py_False));
    if (!list || ((PyListObject *)list)->allocated != 2 || PyList_GET_SIZE(list) != 2) return 0;
    PyObject *named = ss_kept(made, Py_BuildValue("{sOsO}", "a", Py_True, "b", Py_False));
    PyObject *numbered = ss_kept(made, Py_BuildValue("{iO}", 1, Py_True));
    if (!named || !numbered || ss_keys_of(numbered)->kind != SS_GENERAL_KEYS) return 0;
    Py_ssize_t position = 0;
    PyObject *value = NULL;
    if (ss_keys_of(numbered)->log2_index_bytes != 3 || !ss_dict_next(numbered, &position, NULL, &value)) return 0;
    if (value != Py_True) return 0;
    ss_dict_keys *keys = ss_keys_of(named);
    if (keys->references != 1 || keys->log2_size != 3 || keys->log2_index_bytes != 3 || keys->usable != 3) return 0;
    ss_entry *entries = ss_dict_entries(named);
    if (!entries || entries[0].value != Py_True || entries[1].value != Py_False) return 0;
    return PyDict_DelItemString(named, "a") == 0 && !ss_dict_entries(named) && !entries[0].key;
}

static int ss_instances_hold(PyObject *made) {
    PyObject *cls = ss_kept(made, PyObject_CallFunction((PyObject *)&PyType_Type, "s(){}", "Sample"));
    PyObject *a = ss_kept(made, PyUnicode_InternFromString("a")), *b = ss_kept(made, PyUnicode_InternFromString("b"));
    PyObject *instance = NULL, *getsizeof = PySys_GetObject("getsizeof");
    /* The first instance puts the names in order, and the second is given them the other way round. */
    for (int turn = 0; turn < 2; turn++) {
        if (!cls || !a || !b || !(instance = ss_kept(made, PyObject_CallNoArgs(cls)))) return 0;
        PyObject *first = turn ? b : a, *second = turn ? a : b;
        if (PyObject_SetAttr(instance, first, first) < 0 || PyObject_SetAttr(instance, second, second) < 0) return 0;
    }
    /* Two words for the collector and two for attributes come before the object. */
    PyObject *whole = getsizeof ? ss_kept(made, PyObject_CallOneArg(getsizeof, instance)) : NULL;
    if (!whole || PyLong_AsSsize_t(whole) - ss_size_of(made, instance) != 4 * (Py_ssize_t)sizeof(void *)) return 0;
    ss_dict_keys *keys = (ss_dict_keys *)((PyHeapTypeObject *)cls)->ht_cached_keys;
    if (!keys || keys->kind != SS_SHARED_KEYS || keys->entry_count != 2 || keys->log2_index_bytes != 6) return 0;
    if (ss_shared_index((PyTypeObject *)cls, b) != 1 || ((PyObject **)instance)[-3 - (PY_MINOR_VERSION == 12)]) return 0;
    PyObject **values = ss_instance_values(instance);
    if (!values || (uintptr_t)values % sizeof(void *) || values[0] != a || values[1] != b) return 0;
    if (ss_count_insertions(instance, values) != 2) return 0;
    if (*ss_insertion(instance, values, 0) != 1 || *ss_insertion(instance, values, 1) != 0) return 0;
    PyObject *dict = ss_kept(made, PyObject_GetAttrString(instance, "__dict__"));
    return dict && ss_existing_dict(instance) == dict && ss_instance_values(instance) == values;
}
#endif

#if SS_DIRECT_OBJECTS
/* A new object is the last of the young. After the three generations comes a pointer to the first. */
static void ss_find_generations(void) {
    PyObject *fresh = SS_TRUSTED ? PyList_New(0) : NULL;
    if (fresh && PyObject_GC_IsTracked(fresh)) {
        ss_link *own = (ss_link *)fresh - 1;
        ss_generation *found = (ss_generation *)own->next;
        if (found->head.previous == (uintptr_t)own && *(ss_generation **)(found + 3) == found) ss_generations = found;
    }
    Py_XDECREF(fresh);
}
#else
#define ss_find_generations()
#endif

/* Sets `ss_layouts_hold`. A check that cannot be finished has failed. */
static void ss_check_layouts(void) {
#if SS_PRIVATE_API
    PyObject *made = PyList_New(0);
    ss_layouts_hold = 1;
    ss_layouts_hold = made && ss_sizes_hold() && ss_numbers_hold(made) && ss_strings_hold(made) &&
                      ss_containers_hold(made) && ss_instances_hold(made);
    Py_XDECREF(made);
    PyErr_Clear();
    ss_find_generations();
    PyErr_Clear();
#endif
}

#endif
