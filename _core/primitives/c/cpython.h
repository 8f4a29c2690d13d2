/* Everything that depends on CPython's private layouts, each with a public fallback.

   The layouts are those of Include/internal/pycore_dict.h and pycore_object.h in the versions named below.
   Any other interpreter, a free-threaded one, or a build with SS_PUBLIC_API takes the fallbacks. So does
   an interpreter that fails the check in layout_check.h. */
#ifndef SS_CPYTHON_H
#define SS_CPYTHON_H

#include <Python.h>

#include "platform.h"

#if PY_VERSION_HEX < 0x030F0000 && !defined(Py_GIL_DISABLED) && !defined(Py_DEBUG) && !defined(PYPY_VERSION) && \
    !defined(SS_PUBLIC_API)
#define SS_PRIVATE_API 1
#else
#define SS_PRIVATE_API 0
#endif

#ifdef SS_IN_LIBRARY
/* Set once, as the library is loaded. */
extern SS_HIDDEN int ss_layouts_hold;
#else
#include "outside.h"
#endif
#define SS_TRUSTED (SS_PRIVATE_API && SS_LIKELY(ss_layouts_hold))

/* Numbers */

/* Whether an int fits 64 signed bits, and if so its value. */
SS_INLINE int ss_int_value(PyObject *number, int64_t *value) {
#if SS_PRIVATE_API && PyLong_SHIFT == 30
    if (SS_TRUSTED) {
#if PY_VERSION_HEX >= 0x030C0000
        uintptr_t tag = ((PyLongObject *)number)->long_value.lv_tag;
        const digit *digits = ((PyLongObject *)number)->long_value.ob_digit;
        int64_t sign = 1 - (int64_t)(tag & 3), count = (int64_t)(tag >> 3);
#else
        const digit *digits = ((PyLongObject *)number)->ob_digit;
        int64_t size = Py_SIZE(number), sign = (size > 0) - (size < 0), count = size < 0 ? -size : size;
#endif
        /* Zero has one digit allocated too. */
        if (SS_LIKELY(count <= 1)) return *value = sign * (int64_t)digits[0], 1;
        if (count == 2) return *value = sign * ((int64_t)digits[1] << 30 | digits[0]), 1;
        if (count == 3 && digits[2] < 8) {
            return *value = sign * ((int64_t)digits[2] << 60 | (int64_t)digits[1] << 30 | digits[0]), 1;
        }
    }
#endif
    int overflow;
    *value = PyLong_AsLongLongAndOverflow(number, &overflow);
    return !overflow;
}

#define SS_DIRECT_OBJECTS (SS_PRIVATE_API && PY_VERSION_HEX < 0x030E0000 && PyLong_SHIFT == 30 && SIZEOF_VOID_P == 8)

#if SS_DIRECT_OBJECTS
SS_INLINE void ss_start_counting(PyObject *object) {
#if PY_VERSION_HEX >= 0x030D0000
    _Py_NewReference(object);
#else
    /* All else that _Py_NewReference does here is for tracemalloc, and the allocator has done it. */
    object->ob_refcnt = 1;
#endif
}

/* An object of a static type that the collector does not track, with its body left to fill. */
SS_INLINE PyObject *ss_allocate(PyTypeObject *type, size_t size) {
    PyObject *object = (PyObject *)PyObject_Malloc(size);
    if (SS_UNLIKELY(!object)) return PyErr_NoMemory();
    object->ob_type = type;
    ss_start_counting(object);
    return object;
}
#endif

SS_INLINE PyObject *ss_new_int(int64_t value) {
#if SS_DIRECT_OBJECTS
    /* The interpreter shares the integers up to 256. These have one or two digits. */
    if (value > 256 && !(value >> 60) && SS_TRUSTED) {
        PyLongObject *number = (PyLongObject *)ss_allocate(&PyLong_Type, sizeof(PyLongObject));
        if (SS_UNLIKELY(!number)) return NULL;
        Py_ssize_t count = 1 + (value >> 30 != 0);
#if PY_VERSION_HEX >= 0x030C0000
        digit *digits = number->long_value.ob_digit;
        number->long_value.lv_tag = (uintptr_t)count << 3;
#else
        digit *digits = number->ob_digit;
        ((PyVarObject *)number)->ob_size = count;
#endif
        /* On a 64-bit platform, the structure's padding has room for the second. */
        ss_store64(digits, (uint64_t)(value & PyLong_MASK) | (uint64_t)(value >> 30) << 32);
        return (PyObject *)number;
    }
#endif
    return PyLong_FromLongLong(value);
}

/* From 16 big-endian bytes. */
SS_INLINE PyObject *ss_new_uint128(const ss_byte *from) {
#if PY_VERSION_HEX >= 0x030D0000
    return PyLong_FromUnsignedNativeBytes(from, 16, Py_ASNATIVEBYTES_BIG_ENDIAN);
#elif SS_PRIVATE_API
    return _PyLong_FromByteArray(from, 16, 0, 0);
#else
    return PyObject_CallMethod((PyObject *)&PyLong_Type, "from_bytes", "y#", from, (Py_ssize_t)16);
#endif
}

/* To 16 big-endian bytes. Gives 0, with no error, for an int that does not fit. */
SS_INLINE int ss_uint128_bytes(PyObject *number, ss_byte *to) {
#if SS_PRIVATE_API && PY_VERSION_HEX < 0x030D0000
    if (_PyLong_AsByteArray((PyLongObject *)number, to, 16, 0, 0) == 0) return 1;
#elif PY_VERSION_HEX >= 0x030D0000
    int flags = Py_ASNATIVEBYTES_BIG_ENDIAN | Py_ASNATIVEBYTES_UNSIGNED_BUFFER | Py_ASNATIVEBYTES_REJECT_NEGATIVE;
    if ((size_t)PyLong_AsNativeBytes(number, to, 16, flags) <= 16) return 1;
#endif
    PyErr_Clear();
    return 0;
}

SS_INLINE PyObject *ss_new_float(double value) {
#if SS_DIRECT_OBJECTS
    if (SS_TRUSTED) {
        PyObject *number = ss_allocate(&PyFloat_Type, sizeof(PyFloatObject));
        if (SS_LIKELY(number)) ((PyFloatObject *)number)->ob_fval = value;
        return number;
    }
#endif
    return PyFloat_FromDouble(value);
}

/* Strings */

/* The characters of a str that ss_allocate_ascii made. */
SS_INLINE ss_byte *ss_ascii_data(PyObject *text) {
    return SS_TRUSTED ? (ss_byte *)((PyASCIIObject *)text + 1) : (ss_byte *)PyUnicode_DATA(text);
}

/* A str for ASCII characters, which are left to fill. */
SS_INLINE PyObject *ss_allocate_ascii(size_t size) {
#if SS_DIRECT_OBJECTS
    if (SS_LIKELY(size) && SS_TRUSTED) {
        PyObject *text = ss_allocate(&PyUnicode_Type, sizeof(PyASCIIObject) + size + 1);
        if (SS_UNLIKELY(!text)) return NULL;
        PyASCIIObject header = {*text, (Py_ssize_t)size, -1, {.kind = PyUnicode_1BYTE_KIND, .compact = 1, .ascii = 1}};
#if PY_VERSION_HEX < 0x030C0000
        header.state.ready = 1;
#endif
        *(PyASCIIObject *)text = header;
        ((char *)text)[sizeof(PyASCIIObject) + size] = 0;
        return text;
    }
#endif
    return PyUnicode_New((Py_ssize_t)size, 127);
}

/* The UTF-8 that a str has already, as every ASCII one does. Otherwise NULL, with no error. */
SS_INLINE const ss_byte *ss_text_utf8(PyObject *text, Py_ssize_t *size) {
#if SS_PRIVATE_API
    if (SS_TRUSTED && SS_LIKELY(PyUnicode_IS_COMPACT_ASCII(text))) {
        *size = ((PyASCIIObject *)text)->length;
        return (const ss_byte *)((PyASCIIObject *)text + 1);
    }
    if (SS_TRUSTED) {
        *size = ((PyCompactUnicodeObject *)text)->utf8_length;
        return (const ss_byte *)((PyCompactUnicodeObject *)text)->utf8;
    }
#endif
    *size = PyUnicode_GET_LENGTH(text);
    return PyUnicode_IS_ASCII(text) ? (const ss_byte *)PyUnicode_DATA(text) : NULL;
}

/* The length of a str of 1 to 16 ASCII characters that follow its header, so that loads may start early. Otherwise 0. */
SS_INLINE size_t ss_short_length(PyObject *text) {
    size_t length = SS_TRUSTED && PyUnicode_IS_COMPACT_ASCII(text) ? (size_t)((PyASCIIObject *)text)->length : 0;
    return length <= 16 ? length : 0;
}

/* Whether two exact strs are plainly equal. It gives 0 too where that is not quick to see. */
SS_INLINE int ss_same_text(PyObject *one, PyObject *other) {
    if (SS_LIKELY(one == other)) return 1;
    Py_ssize_t size, other_size;
    const ss_byte *bytes = ss_text_utf8(one, &size), *other_bytes = ss_text_utf8(other, &other_size);
    if (!bytes || !other_bytes || size != other_size) return 0;
    if (size < 4 || size > 16) return size == 2 ? !memcmp(bytes, other_bytes, 2) : !memcmp(bytes, other_bytes, (size_t)size);
    if (size < 8) return ss_load32(bytes) == ss_load32(other_bytes) && ss_load32(bytes + size - 4) == ss_load32(other_bytes + size - 4);
    return ss_load64(bytes) == ss_load64(other_bytes) && ss_load64(bytes + size - 8) == ss_load64(other_bytes + size - 8);
}

/* Bytes */

/* Resizes a bytes object that nothing else refers to. On failure the object is released and cleared. */
SS_INLINE int ss_resize_bytes(PyObject **bytes, Py_ssize_t size) { return _PyBytes_Resize(bytes, size); }

/* The same, for a smaller size. A little slack stays allocated: were it returned, glibc would keep its mmap
   threshold just under the next request of this size, and every such buffer would be mapped afresh. */
SS_INLINE int ss_trim_bytes(PyObject **bytes, Py_ssize_t size) {
#if SS_PRIVATE_API
    if (SS_TRUSTED && PyBytes_GET_SIZE(*bytes) - size <= size / 16) {
        Py_SET_SIZE(*bytes, size);
        PyBytes_AS_STRING(*bytes)[size] = 0;
        return 0;
    }
#endif
    return ss_resize_bytes(bytes, size);
}

/* Lists */

/* PyList_New, without clearing the items. They must all be set before anything else runs. */
SS_INLINE PyObject *ss_list_to_fill(Py_ssize_t count) {
    if (!SS_TRUSTED) return PyList_New(count);
    PyListObject *list = (PyListObject *)PyList_New(0);
    if (SS_LIKELY(list) && count) {
        list->ob_item = (PyObject **)PyMem_Malloc((size_t)count * sizeof(PyObject *));
        if (SS_UNLIKELY(!list->ob_item)) {
            Py_DECREF(list);
            return PyErr_NoMemory();
        }
        list->allocated = list->ob_base.ob_size = count;
    }
    return (PyObject *)list;
}

/* Dictionaries */

typedef struct {
    PyObject *key, *value;
} ss_entry;

#if SS_PRIVATE_API
typedef struct {
    Py_ssize_t references;
    uint8_t log2_size, log2_index_bytes, kind;
    uint32_t version;
    Py_ssize_t usable, entry_count;
    char indices[];
} ss_dict_keys;

enum { SS_GENERAL_KEYS, SS_TEXT_KEYS, SS_SHARED_KEYS };

#define ss_keys_of(dict) ((ss_dict_keys *)((PyDictObject *)(dict))->ma_keys)

SS_INLINE ss_entry *ss_keys_entries(ss_dict_keys *keys) {
    return (ss_entry *)(keys->indices + ((size_t)1 << keys->log2_index_bytes));
}
#endif

/* The entries, in order, of an exact dict with str keys only and no deleted ones. Otherwise NULL. */
SS_INLINE ss_entry *ss_dict_entries(PyObject *dict) {
#if SS_PRIVATE_API
    if (!SS_TRUSTED) return NULL;
    ss_dict_keys *keys = ss_keys_of(dict);
    if (keys->kind == SS_TEXT_KEYS && keys->entry_count == PyDict_GET_SIZE(dict)) return ss_keys_entries(keys);
#endif
    return NULL;
}

/* PyDict_Next. Both references are borrowed. */
SS_INLINE int ss_dict_next(PyObject *dict, Py_ssize_t *position, PyObject **key, PyObject **value) {
#if SS_PRIVATE_API
    ss_dict_keys *keys = ss_keys_of(dict);
    if (SS_TRUSTED && SS_LIKELY(keys->kind != SS_SHARED_KEYS && keys->entry_count == PyDict_GET_SIZE(dict))) {
        if (*position >= PyDict_GET_SIZE(dict)) return 0;
        /* An entry whose key need not be a str starts with its hash. */
        Py_ssize_t hashes = keys->kind == SS_GENERAL_KEYS ? *position + 1 : 0;
        ss_entry *entry = (ss_entry *)((Py_hash_t *)(ss_keys_entries(keys) + (*position)++) + hashes);
        if (key) *key = entry->key;
        if (value) *value = entry->value;
        return 1;
    }
#endif
    return PyDict_Next(dict, position, key, value);
}

SS_INLINE Py_ssize_t ss_dict_size(PyObject *dict) {
    return SS_LIKELY(PyDict_Check(dict)) ? PyDict_GET_SIZE(dict) : PyDict_Size(dict);
}

/* What Cython writes for `len(mapping)` and `for key, value in mapping.items()` comes after this, and so makes
   no calls. */
#define PyDict_Next ss_dict_next
#define PyDict_Size ss_dict_size

/* Whether every key of an exact dict is an exact str. */
SS_INLINE int ss_has_text_keys(PyObject *dict) {
#if SS_PRIVATE_API
    if (SS_TRUSTED && SS_LIKELY(ss_keys_of(dict)->kind != SS_GENERAL_KEYS)) return 1;
#endif
    PyObject *key;
    int all_text = 1;
#ifdef Py_GIL_DISABLED
    Py_BEGIN_CRITICAL_SECTION(dict);
#endif
    for (Py_ssize_t position = 0; all_text && PyDict_Next(dict, &position, &key, NULL);) {
        all_text = PyUnicode_CheckExact(key);
    }
#ifdef Py_GIL_DISABLED
    Py_END_CRITICAL_SECTION();
#endif
    return all_text;
}

/* Copies a template whose values are all None, and gives it new ones: values[0], values[stride], and so on.
   On success it has taken those references. */
SS_INLINE PyObject *ss_fill_template(PyObject *template, PyObject **values, Py_ssize_t stride) {
    Py_ssize_t count = PyDict_GET_SIZE(template);
    PyObject *dict = PyDict_Copy(template);
    if (SS_UNLIKELY(!dict)) return NULL;
    ss_entry *entries = ss_dict_entries(dict);
    if (SS_LIKELY(entries)) {
        unsigned long flags = 0;
        for (Py_ssize_t at = 0; at < count; at++) {
            entries[at].value = values[at * stride];
            flags |= Py_TYPE(values[at * stride])->tp_flags;
        }
#if PY_VERSION_HEX < 0x030C0000
        Py_SET_REFCNT(Py_None, Py_REFCNT(Py_None) - count);
#endif
        /* Before 3.14, a dict is tracked only once it holds a container. */
        if ((flags & Py_TPFLAGS_HAVE_GC) && !PyObject_GC_IsTracked(dict)) PyObject_GC_Track(dict);
        return dict;
    }
    PyObject *key;
    for (Py_ssize_t at = 0, position = 0; PyDict_Next(template, &position, &key, NULL); at++) {
        if (PyDict_SetItem(dict, key, values[at * stride]) < 0) {
            Py_DECREF(dict);
            return NULL;
        }
    }
    for (Py_ssize_t at = 0; at < count; at++) Py_DECREF(values[at * stride]);
    return dict;
}

/* Instances. A class without slots keeps one table of attribute names, and each instance an array of
   values, until something asks for __dict__. Names are only ever appended to the table. */

#define SS_MOST_SHARED_NAMES 29

/* The place of an attribute in the value arrays of a class, or -1 if it has none yet. */
SS_OUTLINE Py_ssize_t ss_shared_index(PyTypeObject *cls, PyObject *name) {
#if SS_PRIVATE_API
#if PY_VERSION_HEX >= 0x030D0000
    if (!(cls->tp_flags & Py_TPFLAGS_INLINE_VALUES)) return -1;
#endif
    if (!SS_TRUSTED || !(cls->tp_flags & Py_TPFLAGS_HEAPTYPE) || !(cls->tp_flags & Py_TPFLAGS_MANAGED_DICT)) return -1;
    ss_dict_keys *keys = (ss_dict_keys *)((PyHeapTypeObject *)cls)->ht_cached_keys;
    for (Py_ssize_t at = 0; keys && at < keys->entry_count; at++) {
        if (ss_keys_entries(keys)[at].key == name) return at;
    }
#endif
    return -1;
}

/* The __dict__ of an instance if it has come into being, else NULL. Borrowed. */
SS_INLINE PyObject *ss_existing_dict(PyObject *instance) {
#if SS_PRIVATE_API
    if (SS_TRUSTED && Py_TYPE(instance)->tp_flags & Py_TPFLAGS_MANAGED_DICT) {
        PyObject *dict = ((PyObject **)instance)[-3];
        if (dict && !((uintptr_t)dict & 1) && PyDict_CheckExact(dict)) return dict;
    }
#endif
    return NULL;
}

#if SS_PRIVATE_API && PY_VERSION_HEX >= 0x030D0000
typedef struct {
    uint8_t capacity, size, embedded, valid;
    PyObject *values[];
} ss_inline_values;

#define ss_inline_values_of(instance) ((ss_inline_values *)((char *)(instance) + Py_TYPE(instance)->tp_basicsize))
#endif

/* The value array of an instance whose class has given a shared index, or NULL if it uses none. */
SS_INLINE PyObject **ss_instance_values(PyObject *instance) {
#if !SS_PRIVATE_API
    return NULL;
#elif PY_VERSION_HEX >= 0x030D0000
    return ss_inline_values_of(instance)->valid ? ss_inline_values_of(instance)->values : NULL;
#else
#if PY_VERSION_HEX >= 0x030C0000
    uintptr_t tagged = ((uintptr_t *)instance)[-3];
    if (SS_LIKELY(tagged & 1)) return (PyObject **)(tagged + 1);
#else
    PyObject **values = ((PyObject ***)instance)[-4];
    if (SS_LIKELY(values)) return values;
#endif
    PyDictObject *dict = (PyDictObject *)ss_existing_dict(instance);
    int shared = dict && dict->ma_keys == ((PyHeapTypeObject *)Py_TYPE(instance))->ht_cached_keys;
    return shared ? (PyObject **)dict->ma_values : NULL;
#endif
}

/* How many places of a value array are filled. */
SS_INLINE int ss_count_insertions(PyObject *instance, PyObject **values) {
#if SS_PRIVATE_API && PY_VERSION_HEX >= 0x030D0000
    return ss_inline_values_of(instance)->size;
#else
    return SS_PRIVATE_API ? ((uint8_t *)values)[-2] : 0;
#endif
}

/* Where a value array records which of its places was assigned first, second and so on. */
SS_INLINE uint8_t *ss_insertion(PyObject *instance, PyObject **values, int turn) {
#if SS_PRIVATE_API && PY_VERSION_HEX >= 0x030D0000
    return (uint8_t *)(values + ss_inline_values_of(instance)->capacity) + turn;
#else
    return (uint8_t *)values - 3 - turn;
#endif
}

/* Records which places of a new instance's empty value array were filled, in the order of assignment. */
SS_INLINE void ss_record_insertions(PyObject *instance, PyObject **values, const uint8_t *order, int count) {
#if SS_PRIVATE_API && PY_VERSION_HEX >= 0x030D0000
    ss_copy(ss_insertion(instance, values, 0), order, (size_t)count);
    ss_inline_values_of(instance)->size = (uint8_t)count;
#else
    for (int turn = 0; turn < count; turn++) *ss_insertion(instance, values, turn) = order[turn];
    ((uint8_t *)values)[-2] = (uint8_t)count;
#endif
}

#endif
