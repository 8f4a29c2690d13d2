/* Strict UTF-8 (Unicode table 3-7): no overlong forms, no surrogates, nothing past U+10FFFF. */
#ifndef SS_UTF8_H
#define SS_UTF8_H

#include "platform.h"

/* Decodes the multi-byte sequence at `from`, which is before `end`. Gives its size, or 0 if it is invalid. */
SS_INLINE int ss_utf8_sequence(const ss_byte *from, const ss_byte *end, uint32_t *code_point) {
    uint32_t word = 0, code;
    if (SS_LIKELY(end - from >= 4)) {
        word = ss_load32(from);
    } else {
        for (int at = 0; at < end - from; at++) word |= (uint32_t)from[at] << 8 * at;
    }
    if ((word & 0xC0C0F0) == 0x8080E0) {
        *code_point = code = (word & 0x0F) << 12 | (word >> 2 & 0xFC0) | (word >> 16 & 0x3F);
        return SS_LIKELY(code >= 0x800 && code - 0xD800 >= 0x800) ? 3 : 0;
    }
    if ((word & 0xC0E0) == 0x80C0) {
        *code_point = code = (word & 0x1F) << 6 | (word >> 8 & 0x3F);
        return SS_LIKELY(code >= 0x80) ? 2 : 0;
    }
    *code_point = code = (word & 0x07) << 18 | (word << 4 & 0x3F000) | (word >> 10 & 0xFC0) | (word >> 24 & 0x3F);
    return (word & 0xC0C0C0F8) == 0x808080F0 && code - 0x10000 < 0x100000 ? 4 : 0;
}

SS_OUTLINE int ss_is_utf8(const ss_byte *from, size_t size) {
    const ss_byte *end = from + size;
    while (from < end) {
        uint32_t code;
        /* Two three-byte sequences at once, as Chinese and Japanese text has. Leads E0 and ED have more rules. */
        if (end - from >= 8 && (ss_load64(from) & 0xC0C0F0C0C0F0u) == 0x8080E08080E0u &&
            !((0x2001 >> (from[0] & 15) | 0x2001 >> (from[3] & 15)) & 1)) {
            from += 6;
            continue;
        }
        int step = *from < 0x80 ? 1 : ss_utf8_sequence(from, end, &code);
        if (!step) return 0;
        from += step;
    }
    return 1;
}

/* Fills `to` with exactly `length` code points from exactly `size` bytes, or gives 0.
   Both ends are checked, because a shared buffer can change after it was measured. */
#define SS_DEFINE_UTF8_DECODER(name, unit)                                             \
    SS_OUTLINE int name(unit *to, size_t length, const ss_byte *from, size_t size) {   \
        const ss_byte *end = from + size;                                              \
        unit *full = to + length;                                                      \
        while (from < end && to < full) {                                              \
            uint32_t code = *from;                                                     \
            if (code >= 0x80) {                                                        \
                int step = ss_utf8_sequence(from, end, &code);                         \
                if (SS_UNLIKELY(!step)) return 0;                                      \
                from += step;                                                          \
                *to++ = (unit)code;                                                    \
            } else if (end - from >= 8 && full - to >= 8) {                            \
                ss_byte block[8];                                                      \
                memcpy(block, from, 8);                                                \
                uint64_t high = ss_load64(block) & 0x8080808080808080u;                \
                int run = high ? ss_trailing_zeros(high) >> 3 : 8;                     \
                for (int at = 0; at < 8; at++) to[at] = block[at];                     \
                from += run;                                                           \
                to += run;                                                             \
            } else {                                                                   \
                from++;                                                                \
                *to++ = (unit)code;                                                    \
            }                                                                          \
        }                                                                              \
        return from == end && to == full;                                              \
    }

SS_DEFINE_UTF8_DECODER(ss_utf8_to_ucs1, uint8_t)
SS_DEFINE_UTF8_DECODER(ss_utf8_to_ucs2, uint16_t)
SS_DEFINE_UTF8_DECODER(ss_utf8_to_ucs4, uint32_t)

/* Needs 4 writable bytes. Gives the size of the sequence. A surrogate is encoded as any other code point is. */
SS_INLINE int ss_utf8_encode(ss_byte *to, uint32_t code) {
    if (code < 0x80) {
        to[0] = (ss_byte)code;
        return 1;
    }
    if (code < 0x800) {
        ss_store32(to, 0x80C0 | code >> 6 | (code & 0x3F) << 8);
        return 2;
    }
    if (code < 0x10000) {
        ss_store32(to, 0x8080E0 | code >> 12 | (code << 2 & 0x3F00) | (code & 0x3F) << 16);
        return 3;
    }
    ss_store32(to, 0x808080F0 | code >> 18 | (code >> 4 & 0x3F00) | (code << 10 & 0x3F0000) | (code & 0x3F) << 24);
    return 4;
}

/* Needs 4 writable bytes for each code point. Gives the size, and sets `surrogates` if there was one.
   Most text has runs of ASCII. These go in blocks, which a C compiler turns into vector code. */
#define SS_DEFINE_UTF8_ENCODER(name, unit)                                                                 \
    SS_OUTLINE size_t name(ss_byte *to, const unit *from, size_t length, int *surrogates) {                \
        const unit *end = from + length;                                                                   \
        ss_byte *start = to;                                                                               \
        while (from < end) {                                                                               \
            const unit *stop = end - from >= 16 ? from + 16 : end;                                         \
            uint64_t seen = stop - from == 16 ? 0 : UINT64_MAX;                                            \
            for (size_t at = 0; stop - from == 16 && at < 16 * sizeof(unit); at += 16) {                   \
                seen |= ss_load64((const ss_byte *)from + at) | ss_load64((const ss_byte *)from + at + 8); \
            }                                                                                              \
            if (!(seen & ~(UINT64_MAX / (unit)-1 * 0x7F))) {                                               \
                ss_byte narrow[16];                                                                        \
                for (int at = 0; at < 16; at++) narrow[at] = (ss_byte)from[at];                            \
                memcpy(to, narrow, 16);                                                                    \
                to += 16;                                                                                  \
                from = stop;                                                                               \
            }                                                                                              \
            for (; from < stop; from++) {                                                                  \
                uint32_t code = *from;                                                                     \
                if (SS_UNLIKELY(code - 0xD800 < 0x800)) *surrogates = 1;                                   \
                to += ss_utf8_encode(to, code);                                                            \
            }                                                                                              \
        }                                                                                                  \
        return (size_t)(to - start);                                                                       \
    }

SS_DEFINE_UTF8_ENCODER(ss_ucs1_to_utf8, uint8_t)
SS_DEFINE_UTF8_ENCODER(ss_ucs2_to_utf8, uint16_t)
SS_DEFINE_UTF8_ENCODER(ss_ucs4_to_utf8, uint32_t)

#endif
