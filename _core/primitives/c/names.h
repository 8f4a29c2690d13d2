/* Names as they stand in the input: found in a table, and told apart from each other, with no str made. */
#ifndef SS_NAMES_H
#define SS_NAMES_H

#include "text.h"

typedef struct {
    size_t start, size;
    uint64_t hash; /* Set by ss_find_span. */
} ss_span;

typedef struct {
    uint64_t head[2];
    size_t size;
    const ss_byte *utf8; /* Borrowed, or NULL in an empty slot. */
    Py_ssize_t index;
} ss_name;

/* Open addressing over 2**bits slots, of which some are always empty. */
typedef struct {
    ss_name *slots;
    int bits;
} ss_name_index;

/* The slot of a name, or else the empty one where it belongs. Needs `readable` >= `size`. */
SS_INLINE ss_name *ss_name_slot(const ss_name_index *names, const ss_byte *from, size_t size, size_t readable,
                                uint64_t *hash) {
    ss_cached probe = ss_cache_probe(from, size, readable);
    *hash = ss_mix(probe.head[0], probe.head[1] + size + (size > 16 ? 3 * ss_load64(from + size - 8) : 0));
    for (size_t at = *hash >> (64 - names->bits);; at = (at + 1) & (((size_t)1 << names->bits) - 1)) {
        ss_name *slot = names->slots + at;
        if (!slot->utf8) return slot;
        if ((slot->head[0] ^ probe.head[0]) | (slot->head[1] ^ probe.head[1]) | (slot->size ^ size)) continue;
        if (size <= 16 || !memcmp(slot->utf8 + 16, from + 16, size - 16)) return slot;
    }
}

SS_OUTLINE void ss_add_name(ss_name_index *names, const ss_byte *utf8, size_t size, Py_ssize_t index) {
    uint64_t hash;
    ss_cached probe = ss_cache_probe(utf8, size, size);
    *ss_name_slot(names, utf8, size, size, &hash) = (ss_name){{probe.head[0], probe.head[1]}, size, utf8, index};
}

/* The index of the name that a span of the data holds, or `unknown`. Needs a span within `size`. */
SS_INLINE Py_ssize_t ss_find_span(const ss_name_index *names, ss_span *span, const ss_byte *data, size_t size,
                                  Py_ssize_t unknown) {
    ss_name *slot = ss_name_slot(names, data + span->start, span->size, size - span->start, &span->hash);
    return slot->utf8 ? slot->index : unknown;
}

#define SS_MOST_SPANS 1024

/* Whether all the hashes differ. It gives 0 too where that would take long to find out. */
SS_OUTLINE int ss_hashes_differ(const ss_span *spans, size_t count) {
    uint16_t places[4 * SS_MOST_SPANS];
    if (count > SS_MOST_SPANS) return 0;
    int bits = 66 - ss_leading_zeros(count - 1 + (count < 2));
    size_t steps = 8 * count;
    memset(places, 0, sizeof *places << bits);
    for (size_t next = 0; next < count; next++) {
        size_t at = spans[next].hash >> (64 - bits);
        for (; places[at]; at = (at + 1) & (((size_t)1 << bits) - 1)) {
            if (spans[places[at] - 1].hash == spans[next].hash || !steps--) return 0;
        }
        places[at] = (uint16_t)(next + 1);
    }
    return 1;
}

#endif
