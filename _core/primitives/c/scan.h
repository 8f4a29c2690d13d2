/* All vector code: NEON, SSE2, or plain loops with SS_SCALAR. No function reads past `size`. */
#ifndef SS_SCAN_H
#define SS_SCAN_H

#include "platform.h"

/* A "stop" is a byte that cannot stand for itself in quoted text: a quote, a backslash or a control. */
SS_INLINE int ss_is_stop(ss_byte byte) { return byte < 0x20 || byte == '"' || byte == '\\'; }
SS_INLINE int ss_is_space(ss_byte byte) { return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; }

#if !defined(SS_SCALAR) && (defined(__aarch64__) || defined(_M_ARM64))
#include <arm_neon.h>
#define SS_VECTOR 1
typedef uint8x16_t ss_block;
#define ss_block_load(from) vld1q_u8(from)
#define ss_block_store(to, block) vst1q_u8(to, block)
#define ss_block_of(low, high) vcombine_u8(vcreate_u8(low), vcreate_u8(high))
#define ss_block_or(a, b) vorrq_u8(a, b)
#define ss_block_and(a, b) vandq_u8(a, b)
#define ss_block_xor(a, b) veorq_u8(a, b)
#define ss_block_plus(a, b) vaddq_u8(a, b)
#define ss_lanes_from(block, byte) vcgeq_u8(block, vdupq_n_u8(byte))
#define ss_block_max(a, b) vmaxq_u8(a, b)
#define ss_lanes_equal(block, byte) vceqq_u8(block, vdupq_n_u8(byte))
#define ss_lanes_below(block, byte) vcltq_u8(block, vdupq_n_u8(byte))
#define ss_lanes_below_signed(block, byte) vcltq_s8(vreinterpretq_s8_u8(block), vdupq_n_s8(byte))
/* NEON has no move-mask. A narrowing shift leaves four bits for each lane. */
#define ss_lane_mask(lanes) vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(lanes), 4)), 0)
#define SS_ALL_LANES UINT64_MAX
#define ss_first_lane(mask) ((size_t)ss_trailing_zeros(mask) >> 2)
#define SS_BITS_PER_LANE 4
#define ss_count_lanes(lanes) vaddvq_u8(vshrq_n_u8(lanes, 7))
#define ss_largest_lane(block) vmaxvq_u8(block)
/* One bit for each lane of four blocks. */
SS_INLINE uint64_t ss_lane_bits(ss_block a, ss_block b, ss_block c, ss_block d) {
    ss_block weights = ss_block_of(0x8040201008040201u, 0x8040201008040201u);
    ss_block sums = vpaddq_u8(vpaddq_u8(vandq_u8(a, weights), vandq_u8(b, weights)),
                              vpaddq_u8(vandq_u8(c, weights), vandq_u8(d, weights)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}
/* ss_split_digits for two values at once. A doubling high product with 2**k / d is a division by d. */
#define SS_SPLITS_IN_LANES
SS_INLINE ss_wide ss_split_both(uint32_t high, uint32_t low) {
    int32x2_t eights = vcreate_s32((uint64_t)low << 32 | high);
    int32x2_t halves = vmla_n_s32(eights, vshr_n_s32(vqdmulh_n_s32(eights, 109951163), 9), 0x10000 - 10000);
    int32x4_t fours = vmovl_s16(vreinterpret_s16_s32(halves));
    int16x8_t twos = vreinterpretq_s16_s32(vmlaq_n_s32(fours, vqdmulhq_n_s32(fours, 21475328), 0x10000 - 100));
    int16x8_t ones = vmlaq_n_s16(twos, vqdmulhq_n_s16(twos, 3296), 0x100 - 10);
    uint64x2_t words = vreinterpretq_u64_u8(vrev64q_u8(vreinterpretq_u8_s16(ones)));
    ss_wide digits = {vgetq_lane_u64(words, 0), vgetq_lane_u64(words, 1)};
    return digits;
}
#elif !defined(SS_SCALAR) && (defined(__SSE2__) || defined(_M_X64))
#include <emmintrin.h>
#define SS_VECTOR 1
typedef __m128i ss_block;
#define ss_block_load(from) _mm_loadu_si128((const __m128i *)(from))
#define ss_block_store(to, block) _mm_storeu_si128((__m128i *)(to), block)
#define ss_block_of(low, high) _mm_set_epi64x((long long)(high), (long long)(low))
#define ss_block_or(a, b) _mm_or_si128(a, b)
#define ss_block_and(a, b) _mm_and_si128(a, b)
#define ss_block_xor(a, b) _mm_xor_si128(a, b)
#define ss_block_plus(a, b) _mm_add_epi8(a, b)
#define ss_lanes_from(block, byte) _mm_cmpeq_epi8(_mm_max_epu8(block, _mm_set1_epi8((char)(byte))), block)
#define ss_block_max(a, b) _mm_max_epu8(a, b)
#define ss_lanes_equal(block, byte) _mm_cmpeq_epi8(block, _mm_set1_epi8((char)(byte)))
#define ss_lanes_below(block, byte) _mm_cmpeq_epi8(_mm_min_epu8(block, _mm_set1_epi8((char)((byte) - 1))), block)
#define ss_lanes_below_signed(block, byte) _mm_cmplt_epi8(block, _mm_set1_epi8(byte))
#define ss_lane_mask(lanes) ((uint64_t)_mm_movemask_epi8(lanes))
#define SS_ALL_LANES 0xFFFFu
#define ss_first_lane(mask) ((size_t)ss_trailing_zeros(mask))
#define SS_BITS_PER_LANE 1
#define ss_lane_bits(a, b, c, d) \
    (ss_lane_mask(a) | ss_lane_mask(b) << 16 | ss_lane_mask(c) << 32 | ss_lane_mask(d) << 48)
SS_INLINE unsigned ss_count_lanes(ss_block lanes) {
    ss_block sums = _mm_sad_epu8(_mm_and_si128(lanes, _mm_set1_epi8(1)), _mm_setzero_si128());
    return (unsigned)(_mm_cvtsi128_si32(sums) + _mm_extract_epi16(sums, 4));
}
SS_INLINE ss_byte ss_largest_lane(ss_block block) {
    block = _mm_max_epu8(block, _mm_srli_si128(block, 8));
    block = _mm_max_epu8(block, _mm_srli_si128(block, 4));
    block = _mm_max_epu8(block, _mm_srli_si128(block, 2));
    return (ss_byte)_mm_cvtsi128_si32(_mm_max_epu8(block, _mm_srli_si128(block, 1)));
}
#else
#define SS_VECTOR 0
#endif

#if SS_VECTOR
#define ss_line_feed_lanes(from) ss_lanes_equal(ss_block_load(from), '\n')

SS_INLINE ss_block ss_quote_lanes(ss_block block) {
    return ss_block_or(ss_lanes_equal(block, '"'), ss_lanes_equal(block, '\\'));
}

SS_INLINE uint64_t ss_stop_mask(ss_block block) {
    return ss_lane_mask(ss_block_or(ss_quote_lanes(block), ss_lanes_below(block, 0x20)));
}
#endif

/* How many bytes come before the first stop or non-ASCII byte. */
SS_INLINE size_t ss_ascii_run(const ss_byte *from, size_t size) {
    size_t at = 0;
#if SS_VECTOR
    for (; at + 16 <= size; at += 16) {
        ss_block block = ss_block_load(from + at);
        uint64_t mask = ss_lane_mask(ss_block_or(ss_quote_lanes(block), ss_lanes_below_signed(block, 0x20)));
        if (mask) return at + ss_first_lane(mask);
    }
#endif
    while (at < size && from[at] < 0x80 && !ss_is_stop(from[at])) at++;
    return at;
}

/* Where the stops and non-ASCII bytes of two 64-byte blocks are. Finding a string's end in these takes a shift and
   a count, where a vector comparison would make everything after the string wait for it. */
typedef struct {
    size_t block; /* The offset of the first, a multiple of 64. Any other value means that there is none. */
    uint64_t bits, next_bits;
} ss_stops;

#if SS_VECTOR
SS_INLINE ss_block ss_ascii_stop_lanes(const ss_byte *from) {
    ss_block block = ss_block_load(from);
    return ss_block_or(ss_quote_lanes(block), ss_lanes_below_signed(block, 0x20));
}

SS_INLINE uint64_t ss_ascii_stop_bits(const ss_byte *from) {
    return ss_lane_bits(ss_ascii_stop_lanes(from), ss_ascii_stop_lanes(from + 16), ss_ascii_stop_lanes(from + 32),
                        ss_ascii_stop_lanes(from + 48));
}
#endif

/* The offset of the first stop or non-ASCII byte from `at` on, or `size`. Needs `at` <= `size`. */
SS_INLINE size_t ss_next_ascii_stop(ss_stops *stops, const ss_byte *data, size_t size, size_t at) {
#if SS_VECTOR
    for (;; at = stops->block + 64) {
        if ((at & ~(size_t)63) != stops->block) {
            size_t block = at & ~(size_t)63;
            if (SS_UNLIKELY(block + 128 > size)) break;
            /* The second block's bits are made a block early, so that nothing waits for them. */
            stops->bits = SS_LIKELY(block == stops->block + 64) ? stops->next_bits : ss_ascii_stop_bits(data + block);
            stops->next_bits = ss_ascii_stop_bits(data + block + 64);
            stops->block = block;
        }
        uint64_t ahead = stops->bits >> (at & 63);
        if (ahead) return at + (size_t)ss_trailing_zeros(ahead);
    }
#endif
    return at + ss_ascii_run(data + at, size - at);
}

/* How many bytes come before the first stop. */
SS_INLINE size_t ss_plain_run(const ss_byte *from, size_t size) {
    size_t at = 0;
#if SS_VECTOR
    for (; at + 16 <= size; at += 16) {
        uint64_t mask = ss_stop_mask(ss_block_load(from + at));
        if (mask) return at + ss_first_lane(mask);
    }
#endif
    while (at < size && !ss_is_stop(from[at])) at++;
    return at;
}

/* The offset of the first stop from `at` on, if all before it is UTF-8. Gives `at` if not, or if that is not quick to
   see. Each byte is checked against the three before it, by table 3-7 of Unicode. */
SS_OUTLINE size_t ss_next_stop_in_utf8(const ss_byte *data, size_t size, size_t at) {
#if SS_VECTOR
    if (at < 3 || data[at - 1] >= 0xC0 || data[at - 2] >= 0xE0 || data[at - 3] >= 0xF0) return at;
    for (size_t next = at; next + 16 <= size; next += 16) {
        ss_block block = ss_block_load(data + next), before = ss_block_load(data + next - 1);
        ss_block is_due = ss_block_or(ss_lanes_from(before, 0xC0), ss_lanes_from(ss_block_load(data + next - 2), 0xE0));
        is_due = ss_block_or(is_due, ss_lanes_from(ss_block_load(data + next - 3), 0xF0));
        ss_block faults = ss_block_xor(is_due, ss_lanes_below_signed(block, -64));
        faults = ss_block_or(faults, ss_block_and(ss_lanes_from(block, 0xC0), ss_lanes_below(block, 0xC2)));
        faults = ss_block_or(faults, ss_lanes_from(block, 0xF5));
        faults = ss_block_or(faults, ss_block_and(ss_lanes_equal(before, 0xE0), ss_lanes_below(block, 0xA0)));
        faults = ss_block_or(faults, ss_block_and(ss_lanes_equal(before, 0xED), ss_lanes_from(block, 0xA0)));
        faults = ss_block_or(faults, ss_block_and(ss_lanes_equal(before, 0xF0), ss_lanes_below(block, 0x90)));
        faults = ss_block_or(faults, ss_block_and(ss_lanes_equal(before, 0xF4), ss_lanes_from(block, 0x90)));
        uint64_t ends = ss_lane_mask(ss_block_or(faults, ss_block_or(ss_quote_lanes(block), ss_lanes_below(block, 0x20))));
        if (ends) return ss_lane_mask(faults) & ends & (0 - ends) ? at : next + ss_first_lane(ends);
    }
#endif
    return at;
}

/* Copies the bytes before the first stop and counts them. May fill all `size` bytes of `to`. */
SS_INLINE size_t ss_copy_plain_run(ss_byte *to, const ss_byte *from, size_t size) {
    size_t at = 0;
#if SS_VECTOR
    if (size >= 16) {
        for (;; at += 16) {
            /* The last block overlaps bytes that are already known to be plain. */
            int last = at + 16 >= size;
            if (last) at = size - 16;
            ss_block block = ss_block_load(from + at);
            uint64_t mask = ss_stop_mask(block);
            ss_block_store(to + at, block);
            if (SS_UNLIKELY(mask)) return at + ss_first_lane(mask);
            if (last) return size;
        }
    }
    if (size >= 8) {
        uint64_t head = ss_load64(from), tail = ss_load64(from + size - 8);
        ss_store64(to, head);
        ss_store64(to + size - 8, tail);
        if (SS_LIKELY(!ss_stop_mask(ss_block_of(head, tail)))) return size;
    } else if (size >= 4) {
        uint32_t head = ss_load32(from), tail = ss_load32(from + size - 4);
        uint64_t both = (uint64_t)head << 32 | tail;
        ss_store32(to, head);
        ss_store32(to + size - 4, tail);
        if (SS_LIKELY(!ss_stop_mask(ss_block_of(both, both)))) return size;
    }
#endif
    for (; at < size && !ss_is_stop(from[at]); at++) to[at] = from[at];
    return at;
}

/* Whether 1 to 16 bytes have a stop. Needs 16 readable bytes before `from`. */
SS_INLINE int ss_short_has_stop(const ss_byte *from, size_t size) {
#if SS_VECTOR
    return ss_stop_mask(ss_block_load(from + size - 16)) >> SS_BITS_PER_LANE * (16 - size) != 0;
#else
    return ss_plain_run(from, size) < size;
#endif
}

/* How many bytes come before the first that is not white space. */
SS_OUTLINE size_t ss_mixed_space_run(const ss_byte *from, size_t size) {
    size_t at = 0;
#if SS_VECTOR
    for (; at + 16 <= size; at += 16) {
        ss_block block = ss_block_load(from + at);
        ss_block blanks = ss_block_or(ss_lanes_equal(block, ' '), ss_lanes_equal(block, '\t'));
        ss_block breaks = ss_block_or(ss_lanes_equal(block, '\n'), ss_lanes_equal(block, '\r'));
        uint64_t mask = ss_lane_mask(ss_block_or(blanks, breaks)) ^ SS_ALL_LANES;
        if (mask) return at + ss_first_lane(mask);
    }
#endif
    while (at < size && ss_is_space(from[at])) at++;
    return at;
}

/* The same. Nearly every run is a line feed and then spaces, and plain words find its end sooner than vectors. */
SS_INLINE size_t ss_space_run(const ss_byte *from, size_t size) {
    size_t at = 0;
    if (SS_LIKELY(size && from[0] == '\n')) {
        for (at = 1; at + 8 <= size; at += 8) {
            uint64_t others = ss_load64(from + at) ^ 0x2020202020202020u;
            if (others) {
                at += (size_t)ss_trailing_zeros(others) >> 3;
                if (SS_LIKELY(from[at] > ' ')) return at;
                break;
            }
        }
    }
    return at + ss_mixed_space_run(from + at, size - at);
}

SS_INLINE int ss_is_ascii(const ss_byte *from, size_t size) {
    uint64_t seen = 0;
    if (size >= 8) {
        for (size_t at = 0; at + 8 < size; at += 8) seen |= ss_load64(from + at);
        seen |= ss_load64(from + size - 8);
    } else if (size >= 4) {
        seen = ss_load32(from) | ss_load32(from + size - 4);
    } else if (size) {
        seen = from[0] | from[size / 2] | from[size - 1];
    }
    return !(seen & 0x8080808080808080u);
}

SS_INLINE size_t ss_count_line_feeds(const ss_byte *from, size_t size) {
    size_t at = 0, count = 0;
#if SS_VECTOR
    /* A lane that matches is -1, and each lane can count to 255. */
    while (at + 64 <= size) {
        ss_block sums = ss_block_of(0, 0);
        ss_byte lanes[16];
        for (int round = 0; round < 63 && at + 64 <= size; round++, at += 64) {
            ss_block first = ss_block_plus(ss_line_feed_lanes(from + at), ss_line_feed_lanes(from + at + 16));
            ss_block second = ss_block_plus(ss_line_feed_lanes(from + at + 32), ss_line_feed_lanes(from + at + 48));
            sums = ss_block_plus(sums, ss_block_plus(first, second));
        }
        ss_block_store(lanes, sums);
        for (int lane = 0; lane < 16; lane++) count += (ss_byte)-lanes[lane];
    }
#endif
    for (; at < size; at++) count += from[at] == '\n';
    return count;
}

/* Counts the UTF-8 continuation bytes and finds the largest byte. Together they size a string. */
SS_INLINE size_t ss_count_continuations(const ss_byte *from, size_t size, ss_byte *largest) {
    size_t at = 0, count = 0;
    ss_byte top = 0;
#if SS_VECTOR
    ss_block tops = ss_block_of(0, 0);
    for (; at + 16 <= size; at += 16) {
        ss_block block = ss_block_load(from + at);
        tops = ss_block_max(tops, block);
        count += ss_count_lanes(ss_lanes_below_signed(block, -64));
    }
    top = ss_largest_lane(tops);
#endif
    for (; at < size; at++) {
        if (from[at] > top) top = from[at];
        count += (from[at] & 0xC0) == 0x80;
    }
    *largest = top;
    return count;
}

#endif
