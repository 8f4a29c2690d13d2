/* Decimal text to numbers. Floats follow Lemire, "Number Parsing at a Gigabyte per Second" (2021). */
#ifndef SS_NUMBER_PARSE_H
#define SS_NUMBER_PARSE_H

#include <float.h>

#include "platform.h"
#include "powers_of_ten.h"

typedef struct {
    uint64_t digits;  /* The first 19 significant digits. */
    int64_t exponent; /* The power of ten that scales them. */
    int negative;
    int integer; /* Spelled with no fraction and no exponent. */
    int cut;     /* There were more digits than `digits` holds. */
} ss_decimal;

SS_INLINE int ss_is_digit(ss_byte byte) { return (ss_byte)(byte - '0') < 10; }

/* The value of eight digits (0 to 9 in each byte), the most significant in the lowest byte. */
SS_INLINE uint64_t ss_join_digits(uint64_t word) {
    word = (word * (10 * 0x100 + 1)) >> 8 & 0x00FF00FF00FF00FFu;
    word = (word * (100 * 0x10000 + 1)) >> 16 & 0x0000FFFF0000FFFFu;
    return (word * (10000 * 0x100000000u + 1)) >> 32;
}

/* Appends a run of digits to `value`, wrapping past 19 of them. Gives the end of the run. */
SS_INLINE const ss_byte *ss_append_digits(const ss_byte *from, const ss_byte *end, uint64_t *value) {
    static const uint32_t scales[8] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    uint64_t sum = *value;
    while (SS_LIKELY(end - from >= 8)) {
        uint64_t word = ss_load64(from) ^ 0x3030303030303030u;
        /* A carry only disturbs bytes after the first one that is not a digit. */
        uint64_t others = ((word + 0x7676767676767676u) | word) & 0x8080808080808080u;
        if (others) {
            int count = ss_trailing_zeros(others) >> 3;
            *value = sum * scales[count] + ss_join_digits(word << 8 << (56 - 8 * count));
            return from + count;
        }
        sum = sum * 100000000 + ss_join_digits(word);
        from += 8;
    }
    for (; from < end && ss_is_digit(*from); from++) sum = sum * 10 + (*from - '0');
    *value = sum;
    return from;
}

/* Reads an over-long run again, keeping 19 significant digits. Gives how many digits it dropped. */
SS_OUTLINE int64_t ss_keep_leading_digits(const ss_byte *from, const ss_byte *end, uint64_t *digits) {
    int64_t dropped = 0;
    *digits = 0;
    for (; from < end; from++) {
        if (*from == '.') continue;
        if (*digits < 1000000000000000000u) {
            *digits = *digits * 10 + (uint64_t)(*from - '0');
        } else {
            dropped++;
        }
    }
    return dropped;
}

/* Scans -?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)? and gives its end. Gives NULL if a part is
   begun and left unfinished, or if a digit follows a leading zero. `likely_whole` changes only the speed. */
SS_INLINE const ss_byte *ss_scan_decimal(const ss_byte *from, const ss_byte *end, ss_decimal *number, int likely_whole) {
    *number = (ss_decimal){.integer = 1};
    if (SS_UNLIKELY(from >= end)) return NULL;
    number->negative = *from == '-';
    const ss_byte *first = from + number->negative, *at = first;
    uint64_t digits = 0;
    /* Before a fraction most whole parts are short, and a word at a time only pays for the rest. */
    if (likely_whole) at = ss_append_digits(at, end, &digits);
    for (int count = 0; !likely_whole && at < end && ss_is_digit(*at); count++) {
        if (count == 3) {
            at = ss_append_digits(at, end, &digits);
            break;
        }
        digits = digits * 10 + (*at++ - '0');
    }
    ptrdiff_t count = at - first;
    if (SS_UNLIKELY(count == 0 || (*first == '0' && count > 1))) return NULL;
    if (at < end && *at == '.') {
        const ss_byte *fraction = at + 1;
        at = ss_append_digits(fraction, end, &digits);
        if (SS_UNLIKELY(at == fraction)) return NULL;
        count += at - fraction;
        number->exponent = fraction - at;
        number->integer = 0;
    }
    if (SS_UNLIKELY(count > 19)) {
        uint64_t kept;
        int64_t dropped = ss_keep_leading_digits(first, at, &kept);
        digits = kept;
        number->exponent += dropped;
        number->cut = dropped > 0;
    }
    number->digits = digits;
    if (SS_UNLIKELY(at < end && (*at | 0x20) == 'e')) {
        int64_t power = 0;
        int negative = ++at < end && *at == '-';
        if (at < end && (*at == '-' || *at == '+')) at++;
        if (at == end || !ss_is_digit(*at)) return NULL;
        /* Saturates far beyond the number of digits that any buffer can hold. */
        for (; at < end && ss_is_digit(*at); at++) {
            if (power < 100000000000000000) power = power * 10 + (*at - '0');
        }
        number->exponent += negative ? -power : power;
        number->integer = 0;
    }
    return at;
}

SS_INLINE const ss_byte *ss_past_digits(const ss_byte *from, const ss_byte *end) {
    for (; SS_LIKELY(end - from >= 8); from += 8) {
        uint64_t word = ss_load64(from) ^ 0x3030303030303030u;
        uint64_t others = ((word + 0x7676767676767676u) | word) & 0x8080808080808080u;
        if (others) return from + (ss_trailing_zeros(others) >> 3);
    }
    while (from < end && ss_is_digit(*from)) from++;
    return from;
}

/* What ss_scan_decimal gives, without working out the number. */
SS_INLINE const ss_byte *ss_past_decimal(const ss_byte *from, const ss_byte *end) {
    const ss_byte *first = from, *at;
    if (first < end && *first == '-') first++;
    for (at = first; at < end && ss_is_digit(*at);) {
        if (++at - first == 4) at = ss_past_digits(at, end);
    }
    if (SS_UNLIKELY(at == first || (*first == '0' && at - first > 1))) return NULL;
    if (at < end && *at == '.') {
        first = at + 1;
        if (SS_UNLIKELY((at = ss_past_digits(first, end)) == first)) return NULL;
    }
    if (SS_UNLIKELY(at < end && (*at | 0x20) == 'e')) {
        first = at + 1 + (at + 1 < end && (at[1] == '-' || at[1] == '+'));
        if ((at = ss_past_digits(first, end)) == first) return NULL;
    }
    return at;
}

/* The bits of the double nearest to digits * 10**exponent, for non-zero digits. Gives 0 where 128 bits
   of the power cannot settle the rounding, and for results that are subnormal or too large. */
SS_INLINE uint64_t ss_nearest_double(uint64_t digits, int64_t exponent) {
    if (SS_UNLIKELY(exponent < SS_SMALLEST_POWER || exponent > 308)) return 0;
    int shift = ss_leading_zeros(digits);
    digits <<= shift;
    ss_wide power = ss_power_of_ten(exponent);
    ss_wide product = ss_multiply(digits, power.high);
    if (SS_UNLIKELY((product.high & 0x1FF) == 0x1FF)) {
        /* The low half of the power could carry into the bits that are kept. */
        uint64_t more = ss_multiply(digits, power.low).high;
        product.low += more;
        product.high += product.low < more;
        if ((product.high & 0x1FF) == 0x1FF && product.low == UINT64_MAX) return 0;
    }
    int top = (int)(product.high >> 63);
    uint64_t mantissa = product.high >> (top + 9);
    /* An apparent tie that would round down to even may in truth lie above the half. */
    if (SS_UNLIKELY(product.low == 0 && (product.high & 0x1FF) == 0 && (mantissa & 3) == 1)) return 0;
    int64_t biased = ss_log2_of_power(exponent) + 63 + 1023 + top - shift;
    if (SS_UNLIKELY(biased < 1 || biased > 2046)) return 0;
    /* Adding the hidden bit, and any carry out of the rounding, raises the exponent by itself. */
    uint64_t bits = ((uint64_t)(biased - 1) << 52) + ((mantissa + 1) >> 1);
    return bits < 0x7FF0000000000000u ? bits : 0;
}

/* Gives 0 for the rare numbers that need arbitrary precision. */
SS_INLINE int ss_decimal_to_double(const ss_decimal *number, double *value) {
    uint64_t bits = 0;
#if FLT_EVAL_METHOD == 0
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                          1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* Two exact doubles divide with one rounding (Clinger, 1990). */
    if (number->digits >> 53 == 0 && (uint64_t)-number->exponent <= 22) {
        double size = (double)(int64_t)number->digits / exact_powers[-number->exponent];
        *value = number->negative ? -size : size;
        return 1;
    }
#endif
    if (number->digits) {
        bits = ss_nearest_double(number->digits, number->exponent);
        if (SS_UNLIKELY(!bits)) return 0;
        if (SS_UNLIKELY(number->cut) && bits != ss_nearest_double(number->digits + 1, number->exponent)) return 0;
    }
    *value = ss_bits_double(bits | (uint64_t)number->negative << 63);
    return 1;
}

#endif
