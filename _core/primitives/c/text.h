/* Between str and UTF-8: converting, sharing short strings that repeat, and noticing those that are written often. */
#ifndef SS_TEXT_H
#define SS_TEXT_H

#include "cpython.h"
#include "scan.h"
#include "utf8.h"

SS_INLINE PyObject *ss_new_ascii(const ss_byte *from, size_t size) {
    PyObject *text = ss_allocate_ascii(size);
    if (SS_LIKELY(text)) ss_copy(ss_ascii_data(text), from, size);
    return text;
}

/* A new str, or None if the bytes are not UTF-8. */
SS_OUTLINE PyObject *ss_new_text(const ss_byte *from, size_t size) {
    ss_byte largest;
    size_t length = size - ss_count_continuations(from, size, &largest);
    if (largest < 0x80) return ss_new_ascii(from, size);
    /* The largest lead byte decides the narrowest storage, which CPython requires. */
    PyObject *text = PyUnicode_New((Py_ssize_t)length, largest < 0xC4 ? 0xFF : largest < 0xF0 ? 0xFFFF : 0x10FFFF);
    if (!text) return NULL;
    void *to = PyUnicode_DATA(text);
    int valid = largest < 0xC4   ? ss_utf8_to_ucs1((uint8_t *)to, length, from, size)
                : largest < 0xF0 ? ss_utf8_to_ucs2((uint16_t *)to, length, from, size)
                                 : ss_utf8_to_ucs4((uint32_t *)to, length, from, size);
    if (SS_LIKELY(valid)) return text;
    Py_DECREF(text);
    Py_RETURN_NONE;
}

/* Encodes `count` characters from `start`, which must be within the str. Needs 4 writable bytes for each. */
SS_INLINE size_t ss_encode_text(ss_byte *to, PyObject *text, size_t start, size_t count, int *surrogates) {
    const void *from = PyUnicode_DATA(text);
    return PyUnicode_KIND(text) == 1   ? ss_ucs1_to_utf8(to, (const uint8_t *)from + start, count, surrogates)
           : PyUnicode_KIND(text) == 2 ? ss_ucs2_to_utf8(to, (const uint16_t *)from + start, count, surrogates)
                                       : ss_ucs4_to_utf8(to, (const uint32_t *)from + start, count, surrogates);
}

/* Names stay cached from call to call. Values are shared within one document only, so none outlives it. */
#define SS_NAME_BITS 10
#define SS_LONGEST_NAME 64
#define SS_VALUE_BITS 8
#define SS_LONGEST_VALUE 16

typedef struct {
    uint64_t head[2]; /* The first 16 bytes, padded with zeros. */
    size_t size;
    PyObject *text;
} ss_cached;

typedef struct {
    ss_cached names[1 << SS_NAME_BITS];
    ss_cached values[1 << SS_VALUE_BITS];
} ss_text_cache;

SS_OUTLINE void ss_forget(ss_cached *slots, size_t count) {
    for (size_t at = 0; at < count; at++) Py_CLEAR(slots[at].text);
}

/* Needs `readable` >= `size`: how many bytes may be loaded at `from`. */
SS_INLINE ss_cached ss_cache_probe(const ss_byte *from, size_t size, size_t readable) {
    ss_byte padded[16];
    if (SS_UNLIKELY(readable < 16)) {
        memset(padded, 0, 16);
        memcpy(padded, from, size & 15);
        from = padded;
    }
    const ss_byte *mask = ss_prefix_masks + (size < 16 ? 16 - size : 0);
    ss_cached probe = {{ss_load64(from) & ss_load64(mask), ss_load64(from + 8) & ss_load64(mask + 8)}, size, NULL};
    return probe;
}

SS_INLINE uint64_t ss_mix(uint64_t a, uint64_t b) {
    return (a * 0x9E3779B97F4A7C15u + b) * 0xD6E8FEB86659FD93u;
}

SS_INLINE int ss_same_head(const ss_cached *slot, const ss_cached *probe) {
    return !((slot->head[0] ^ probe->head[0]) | (slot->head[1] ^ probe->head[1]) | (slot->size ^ probe->size)) &&
           slot->text;
}

SS_INLINE int ss_holds_name(const ss_cached *slot, const ss_cached *probe, const ss_byte *from) {
    if (!ss_same_head(slot, probe)) return 0;
    if (probe->size <= 16) return 1;
    const ss_byte *held = ss_ascii_data(slot->text);
    uint64_t differences = ss_load64(held + probe->size - 8) ^ ss_load64(from + probe->size - 8);
    for (size_t at = 16; at + 8 < probe->size; at += 8) differences |= ss_load64(held + at) ^ ss_load64(from + at);
    return !differences;
}

SS_INLINE PyObject *ss_any_text(const ss_byte *from, size_t size) {
    return ss_is_ascii(from, size) ? ss_new_ascii(from, size) : ss_new_text(from, size);
}

/* A map key, or None if the bytes are not UTF-8. */
SS_INLINE PyObject *ss_cached_name(ss_text_cache *cache, const ss_byte *from, size_t size, size_t readable) {
    if (SS_UNLIKELY(size > SS_LONGEST_NAME)) return ss_new_text(from, size);
    ss_cached probe = ss_cache_probe(from, size, readable);
    uint64_t tail = size > 16 ? ss_load64(from + size - 8) : 0;
    /* Two slots for each hash, so that two names of one record do not evict each other in turn. */
    ss_cached *pair = cache->names + (ss_mix(probe.head[0], probe.head[1] + 3 * tail) >> (65 - SS_NAME_BITS) << 1);
    if (SS_LIKELY(ss_holds_name(pair, &probe, from))) return Py_NewRef(pair[0].text);
    if (ss_holds_name(pair + 1, &probe, from)) return Py_NewRef(pair[1].text);
    if (!ss_is_ascii(from, size)) return ss_new_text(from, size);
    probe.text = ss_new_ascii(from, size);
    if (!probe.text) return NULL;
    Py_XDECREF(pair[1].text);
    pair[1] = pair[0];
    pair[0] = probe;
    return Py_NewRef(probe.text);
}

/* A string of at most SS_LONGEST_VALUE bytes, or None if they are not UTF-8. */
SS_INLINE PyObject *ss_cached_value(ss_text_cache *cache, const ss_byte *from, size_t size, size_t readable) {
    ss_cached probe = ss_cache_probe(from, size, readable);
    ss_cached *slot = cache->values + (ss_mix(probe.head[0], probe.head[1]) >> (64 - SS_VALUE_BITS));
    if (ss_same_head(slot, &probe)) return Py_NewRef(slot->text);
    int ascii = !((probe.head[0] | probe.head[1]) & 0x8080808080808080u);
    probe.text = ascii ? ss_new_ascii(from, size) : ss_new_text(from, size);
    if (!probe.text) return NULL;
    Py_XDECREF(slot->text);
    *slot = probe;
    return Py_NewRef(probe.text);
}

/* A str can keep its UTF-8, which makes the next write a copy but holds the memory for as long as the str lives.
   That pays only for one that is written again and again, so each thread counts recent encodings by address. */
#define SS_TALLY_BITS 12
#define SS_OFTEN 8
#define SS_TALLY_WINDOW (16 << 20)

typedef struct {
    uintptr_t addresses[1 << SS_TALLY_BITS]; /* Only compared, so the str may be gone. */
    uint8_t counts[1 << SS_TALLY_BITS];
    size_t encoded;
} ss_tally;

/* Counts one encoding of `size` bytes. Says whether this str has had SS_OFTEN within SS_TALLY_WINDOW bytes. */
SS_OUTLINE int ss_is_encoded_often(PyObject *text, size_t size) {
    static SS_THREAD_LOCAL ss_tally tally;
    /* A short string counts for more than its size, so that a few of them also bring the window to an end. */
    tally.encoded += size + 64;
    if (tally.encoded > SS_TALLY_WINDOW) memset(&tally, 0, sizeof tally);
    size_t slot = (size_t)(ss_mix((uintptr_t)text, 0) >> (64 - SS_TALLY_BITS));
    /* The first to come keeps the slot until its count is full, or two strings would evict each other for ever. */
    if (!tally.counts[slot]) tally.addresses[slot] = (uintptr_t)text;
    if (tally.addresses[slot] != (uintptr_t)text) return 0;
    tally.counts[slot] = (tally.counts[slot] + 1) % SS_OFTEN;
    return !tally.counts[slot];
}

/* Text that is put together from runs and escapes. */
typedef struct {
    ss_byte *bytes;
    size_t size, capacity;
} ss_scratch;

SS_INLINE int ss_scratch_reserve(ss_scratch *scratch, size_t more) {
    if (SS_LIKELY(scratch->size + more < scratch->capacity)) return 0;
    size_t capacity = scratch->size + more + scratch->size / 2 + 256;
    ss_byte *bytes = (ss_byte *)PyMem_Realloc(scratch->bytes, capacity);
    if (!bytes) return PyErr_NoMemory(), -1;
    scratch->bytes = bytes;
    scratch->capacity = capacity;
    return 0;
}

#endif
