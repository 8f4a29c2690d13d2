/* Base64 with padding, as RFC 4648 gives it. */
#ifndef SS_BASE64_H
#define SS_BASE64_H

#include "platform.h"

/* Needs 4 writable bytes for each 3, or part of 3. Gives the end. */
SS_OUTLINE ss_byte *ss_encode_base64(ss_byte *to, const ss_byte *from, size_t size) {
    static const ss_byte digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
#define SS_DIGIT(bits, shift, place) ((uint64_t)digits[(bits) >> (shift) & 63] << 8 * (place))
    for (; size >= 8; from += 6, size -= 6, to += 8) {
        uint64_t bits = ss_swap64(ss_load64(from));
        ss_store64(to, SS_DIGIT(bits, 58, 0) | SS_DIGIT(bits, 52, 1) | SS_DIGIT(bits, 46, 2) | SS_DIGIT(bits, 40, 3) |
                           SS_DIGIT(bits, 34, 4) | SS_DIGIT(bits, 28, 5) | SS_DIGIT(bits, 22, 6) | SS_DIGIT(bits, 16, 7));
    }
    for (size_t at = 0; at < size; at += 3, to += 4) {
        size_t left = size - at;
        uint32_t bits = (uint32_t)from[at] << 16 | (left > 1 ? from[at + 1] << 8 : 0) | (left > 2 ? from[at + 2] : 0);
        to[0] = digits[bits >> 18];
        to[1] = digits[bits >> 12 & 63];
        to[2] = left > 1 ? digits[bits >> 6 & 63] : '=';
        to[3] = left > 2 ? digits[bits & 63] : '=';
    }
    return to;
}

/* How many bytes some text would give, if it is base64. Needs a size that is a multiple of 4. */
SS_INLINE size_t ss_base64_size(const ss_byte *from, size_t size) {
    return size / 4 * 3 - (size && from[size - 1] == '=' ? 1 + (from[size - 2] == '=') : 0);
}

#define SS_VALUE_OF(c)                                                                                       \
    ((c) >= 'A' && (c) <= 'Z' ? (c) - 'A' : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26 : (c) >= '0' && (c) <= '9' \
         ? (c) - '0' + 52 : (c) == '+' ? 62 : (c) == '/' ? 63 : -1)
#define SS_4_VALUES(c) SS_VALUE_OF(c), SS_VALUE_OF(c + 1), SS_VALUE_OF(c + 2), SS_VALUE_OF(c + 3)
#define SS_16_VALUES(c) SS_4_VALUES(c), SS_4_VALUES(c + 4), SS_4_VALUES(c + 8), SS_4_VALUES(c + 12)
#define SS_64_VALUES(c) SS_16_VALUES(c), SS_16_VALUES(c + 16), SS_16_VALUES(c + 32), SS_16_VALUES(c + 48)

/* Fills exactly `count` bytes from 4 digits for each 3, or part of 3. Gives 0 if one is no digit. */
SS_OUTLINE int ss_decode_base64(ss_byte *to, size_t count, const ss_byte *from) {
    static const int8_t values[256] = {SS_64_VALUES(0), SS_64_VALUES(64), SS_64_VALUES(128), SS_64_VALUES(192)};
#define SS_BITS(at, shift) ((uint32_t)(int32_t)values[from[at]] << (shift))
    uint32_t faults = 0;
    for (; count > 3; from += 4, count -= 3, to += 3) {
        uint32_t bits = SS_BITS(0, 18) | SS_BITS(1, 12) | SS_BITS(2, 6) | SS_BITS(3, 0);
        faults |= bits;
        ss_store32(to, ss_swap32(bits << 8));
    }
    if (count) {
        uint32_t bits = SS_BITS(0, 18) | SS_BITS(1, 12) | (count > 1 ? SS_BITS(2, 6) : 0) | (count > 2 ? SS_BITS(3, 0) : 0);
        faults |= bits;
        for (size_t at = 0; at < count; at++) to[at] = (ss_byte)(bits >> (16 - 8 * at));
    }
    return !(faults >> 31);
}

#endif
