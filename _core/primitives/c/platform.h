/* Compiler differences: branch hints, bit counting, wide products and unaligned words. */
#ifndef SS_PLATFORM_H
#define SS_PLATFORM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define SS_INLINE static inline __attribute__((always_inline, unused))
#define SS_OUTLINE static __attribute__((noinline, unused, hot))
#define SS_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SS_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SS_HIDDEN __attribute__((visibility("hidden")))
#define SS_THREAD_LOCAL __thread
#define ss_swap32 __builtin_bswap32
#define ss_swap64 __builtin_bswap64
/* Both counts need a non-zero word. */
#define ss_trailing_zeros __builtin_ctzll
#define ss_leading_zeros __builtin_clzll
#else
#include <intrin.h>
#include <stdlib.h>
#define SS_INLINE static __forceinline
#define SS_OUTLINE static __declspec(noinline)
#define SS_LIKELY(condition) (condition)
#define SS_UNLIKELY(condition) (condition)
#define SS_HIDDEN
#define SS_THREAD_LOCAL __declspec(thread)
#define ss_swap32 _byteswap_ulong
#define ss_swap64 _byteswap_uint64
SS_INLINE int ss_trailing_zeros(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}
SS_INLINE int ss_leading_zeros(uint64_t word) {
    unsigned long index;
    _BitScanReverse64(&index, word);
    return 63 - (int)index;
}
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#error "The compiled mode needs a little-endian processor. Build with SHAPESHIFT_PURE=1."
#endif

typedef unsigned char ss_byte;

SS_INLINE uint32_t ss_load32(const void *from) {
    uint32_t word;
    memcpy(&word, from, 4);
    return word;
}

SS_INLINE uint64_t ss_load64(const void *from) {
    uint64_t word;
    memcpy(&word, from, 8);
    return word;
}

SS_INLINE void ss_store32(void *to, uint32_t word) { memcpy(to, &word, 4); }
SS_INLINE void ss_store64(void *to, uint64_t word) { memcpy(to, &word, 8); }

/* Needs `width` readable bytes, and a width of 1, 2, 4 or 8. */
SS_INLINE uint64_t ss_load_big_endian(const ss_byte *from, int width) {
    if (width == 1) return from[0];
    if (width == 2) return (uint64_t)from[0] << 8 | from[1];
    if (width == 4) return ss_swap32(ss_load32(from));
    return ss_swap64(ss_load64(from));
}

/* Needs 8 writable bytes, whatever the width, which may be 0. */
SS_INLINE void ss_store_big_endian(ss_byte *to, uint64_t value, int width) {
    ss_store64(to, ss_swap64(value << (-8 * width & 63)));
}

SS_INLINE int64_t ss_extend_sign(uint64_t value, int width) {
    return (int64_t)(value << (64 - 8 * width)) >> (64 - 8 * width);
}

SS_INLINE uint64_t ss_double_bits(double value) { return ss_load64(&value); }
SS_INLINE uint32_t ss_float_bits(float value) { return ss_load32(&value); }

SS_INLINE double ss_bits_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, 8);
    return value;
}

SS_INLINE float ss_bits_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, 4);
    return value;
}

typedef struct {
    uint64_t high, low;
} ss_wide;

SS_INLINE ss_wide ss_multiply(uint64_t a, uint64_t b) {
    ss_wide product;
#if defined(__SIZEOF_INT128__)
    product.high = (uint64_t)(((__uint128_t)a * b) >> 64);
#elif defined(_MSC_VER)
    product.high = __umulh(a, b);
#else
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    product.high = a_high * b_high + (first >> 32) + (second >> 32);
#endif
    product.low = a * b;
    return product;
}

/* memcpy without the call for the short runs that most strings are. Touches exactly `size` bytes. */
SS_INLINE void ss_copy(ss_byte *to, const ss_byte *from, size_t size) {
    if (size >= 16) {
        if (size > 32) {
            memcpy(to, from, size);
            return;
        }
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

/* The same for 1 to 16 bytes, with no branch on their count, which in most data is as good as random. Needs 8 writable
   bytes, and 8 readable ones before `from`. */
SS_INLINE void ss_copy_short(ss_byte *to, const ss_byte *from, size_t size) {
    size_t part = size < 8 ? size : 8;
    ss_store64(to + size - part, ss_load64(from + size - 8));
    ss_store64(to, ss_load64(from + part - 8) >> (64 - 8 * part));
}

/* Reading 16 bytes at `ss_prefix_masks + 16 - n` gives n set bytes, then clear ones. */
static const ss_byte ss_prefix_masks[32] = {
    255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
};

#endif
