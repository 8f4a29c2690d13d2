/* Numbers to decimal text. Floats follow Giulietti, "The Schubfach way to render doubles" (2020). */
#ifndef SS_NUMBER_FORMAT_H
#define SS_NUMBER_FORMAT_H

#include <float.h>

#include "platform.h"
#include "powers_of_ten.h"
#include "scan.h"

/* The writable bytes that each formatter needs. They store whole words past the text. */
#define SS_NUMBER_ROOM 48
#define SS_ZEROS 0x3030303030303030u

/* The eight digits (0 to 9 in each byte) of a value below 10**8, the most significant in the lowest byte. */
SS_INLINE uint64_t ss_split_digits(uint32_t value) {
    uint64_t fours = value + (uint64_t)(value / 10000) * (0x100000000u - 10000);
    uint64_t twos = fours + ((fours * 10486 >> 20) & 0x0000007F0000007Fu) * (0x10000 - 100);
    return ss_swap64(twos + ((twos * 103 >> 10) & 0x000F000F000F000Fu) * (0x100 - 10));
}

#ifndef SS_SPLITS_IN_LANES
/* The same for two values. */
SS_INLINE ss_wide ss_split_both(uint32_t high, uint32_t low) {
    ss_wide digits = {ss_split_digits(high), ss_split_digits(low)};
    return digits;
}
#endif

/* A value below 10**8, without leading zeros. */
SS_INLINE ss_byte *ss_format_leading(ss_byte *to, uint32_t value) {
    if (value < 100) {
        uint32_t tens = value * 103 >> 10;
        ss_store32(to, (0x3030 + tens + ((value - 10 * tens) << 8)) >> (tens ? 0 : 8));
        return to + 1 + (tens != 0);
    }
    uint64_t digits = ss_split_digits(value);
    int padding = ss_trailing_zeros(digits) & 56;
    ss_store64(to, (digits | SS_ZEROS) >> padding);
    return to + 8 - (padding >> 3);
}

SS_INLINE ss_byte *ss_format_integer(ss_byte *to, int64_t value) {
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    *to = '-';
    to += value < 0;
    if (size < 100000000) return ss_format_leading(to, (uint32_t)size);
    uint64_t upper = size / 100000000;
    if (upper < 100000000) {
        to = ss_format_leading(to, (uint32_t)upper);
    } else {
        to = ss_format_leading(to, (uint32_t)(upper / 100000000));
        ss_store64(to, ss_split_digits((uint32_t)(upper % 100000000)) | SS_ZEROS);
        to += 8;
    }
    ss_store64(to, ss_split_digits((uint32_t)(size % 100000000)) | SS_ZEROS);
    return to + 8;
}

/* The top 128 bits of a 192-bit product. */
SS_INLINE ss_wide ss_scale(ss_wide power, uint64_t factor) {
    ss_wide product = ss_multiply(power.high, factor);
    uint64_t more = ss_multiply(power.low, factor).high;
    product.low += more;
    product.high += product.low < more;
    return product;
}

SS_INLINE uint64_t ss_scale_to_odd(ss_wide power, uint64_t factor) {
    ss_wide product = ss_scale(power, factor);
    return product.high | (product.low > 1);
}

/* Schubfach: the shortest digits, then the nearest, that read back as mantissa * 2**binary when scaled by
   10**decimal. `lopsided` says that the double below is half as far away as the one above. */
SS_OUTLINE uint64_t ss_shortest_digits_exactly(uint64_t mantissa, int binary, int decimal, int lopsided) {
    ss_wide power = ss_power_of_ten(-decimal);
    /* The method rounds the power up, and the table is exact only from 10**0 to 10**55. */
    power.low += decimal > 0 || decimal < -55;
    int shift = binary + ss_log2_of_power(-decimal) + 1;
    uint64_t open = mantissa & 1;
    uint64_t lowest = ss_scale_to_odd(power, (4 * mantissa - 2 + (uint64_t)lopsided) << shift) + open;
    uint64_t middle = ss_scale_to_odd(power, 4 * mantissa << shift);
    uint64_t highest = ss_scale_to_odd(power, (4 * mantissa + 2) << shift) - open;
    uint64_t below = middle >> 2, round_below = below / 10 * 10;
    int down = lowest <= 4 * round_below, up = 4 * (round_below + 10) <= highest;
    if (below >= 10 && down != up) return round_below + (up ? 10 : 0);
    down = lowest <= 4 * below;
    up = 4 * (below + 1) <= highest;
    if (down != up) return below + (uint64_t)up;
    return below + (middle > 4 * below + 2 || (middle == 4 * below + 2 && (below & 1)));
}

/* The same choice from one product, for a normal double with even neighbours. It compares in 4.60 fixed
   point, and gives 0 when a comparison is too close to trust. */
SS_INLINE uint64_t ss_shortest_digits_quickly(uint64_t mantissa, int binary, int decimal) {
    const uint64_t ten = (uint64_t)10 << 60, half = (uint64_t)1 << 63;
    ss_wide power = ss_power_of_ten(-decimal);
    int shift = binary + ss_log2_of_power(-decimal) + 1;
    ss_wide scaled = ss_scale(power, mantissa << shift);
    uint64_t last_digit = scaled.high % 10;
    uint64_t past_round = last_digit << 60 | scaled.low >> 4;
    uint64_t reach = power.high >> (5 - shift);
    if (SS_UNLIKELY(past_round - reach + 4 <= 8 || past_round + reach - ten + 4 <= 8 || scaled.low - half + 4 <= 8)) {
        return 0;
    }
    uint64_t up = past_round + reach > ten;
    uint64_t shorter = 0 - (up | (past_round < reach));
    /* Masks, because a branch here is as good as random. */
    return scaled.high + ((10 * up - last_digit) & shorter) + (scaled.low >> 63 & ~shorter);
}

/* Lays out 17 digits, the first not zero, as repr() does. The value is 0.digits * 10**point. */
SS_INLINE ss_byte *ss_lay_out_float(ss_byte *to, uint64_t digits, int point) {
    uint64_t upper = digits / 100000000;
    ss_byte first = (ss_byte)('0' + (uint32_t)upper / 100000000);
    ss_wide split = ss_split_both((uint32_t)upper % 100000000, (uint32_t)(digits - upper * 100000000));
    uint64_t middle = split.high, last = split.low;
    int count = last ? 17 - (ss_leading_zeros(last) >> 3) : middle ? 9 - (ss_leading_zeros(middle) >> 3) : 1;
    middle |= SS_ZEROS;
    last |= SS_ZEROS;
    if (SS_LIKELY(point > 0 && point <= 16)) {
        to[0] = first;
        ss_store64(to + 1, middle);
        /* The digits after the point are stored again one place later, over what is there. */
        if (point <= 8) {
            ss_store64(to + point + 1, middle >> 8 * (point - 1));
            ss_store64(to + 10, last);
        } else {
            ss_store64(to + 9, last);
            ss_store64(to + point + 1, last >> 8 * (point - 9));
        }
        to[point] = '.';
        return to + 1 + (count > point ? count : point + 1);
    }
    if (point <= 0 && point > -4) {
        memcpy(to, "0.000000", 8);
        to += 2 - point;
        to[0] = first;
        ss_store64(to + 1, middle);
        ss_store64(to + 9, last);
        return to + count;
    }
    to[0] = first;
    to[1] = '.';
    ss_store64(to + 2, middle);
    ss_store64(to + 10, last);
    to += count + (count > 1);
    uint32_t exponent = (uint32_t)(point > 0 ? point - 1 : 1 - point);
    memcpy(to, point > 0 ? "e+0" : "e-0", 3);
    return ss_format_leading(to + 2 + (exponent < 10), exponent);
}

/* Prices and measurements: a double that is nearest to a number of at most eight digits and four decimals. No other
   number of 15 digits or fewer is so near, so those are its shortest. Gives NULL for any other. */
SS_INLINE ss_byte *ss_format_few_decimals(ss_byte *to, double size) {
    if (FLT_EVAL_METHOD != 0 || !(size >= 1e-4 && size < 1e8)) return NULL;
    int64_t scaled = (int64_t)(size * 1e4 + 1e-3);
    if (size * 1e4 - (double)scaled > 1e-3 || (double)scaled / 1e4 != size) return NULL;
    uint32_t whole = (uint32_t)size, part = (uint32_t)scaled - whole * 10000;
    uint32_t twos = part + (part * 10486 >> 20) * (0x10000 - 100);
    uint32_t ones = twos + ((twos * 103 >> 10) & 0x000F000Fu) * (0x100 - 10);
    to = ss_format_leading(to, whole);
    *to = '.';
    ss_store32(to + 1, ss_swap32(ones) | 0x30303030u);
    return to + 5 - (ss_trailing_zeros(ones | 1 << 24) >> 3);
}

/* Writes a finite double as repr() does. */
SS_OUTLINE ss_byte *ss_format_double(ss_byte *to, double value) {
    const uint64_t hidden_bit = (uint64_t)1 << 52, seventeen_digits = 10000000000000000u;
    uint64_t bits = ss_double_bits(value), fraction = bits & (hidden_bit - 1), digits = 0;
    int biased = (int)(bits >> 52 & 0x7FF), binary = (biased ? biased : 1) - 1075;
    int decimal = binary * 1262611 >> 22; /* floor(log10(2**binary)) */
    *to = '-';
    to += bits >> 63;
    ss_byte *end = ss_format_few_decimals(to, ss_bits_double(bits << 1 >> 1));
    if (end) return end;
    if (SS_LIKELY(biased && fraction)) digits = ss_shortest_digits_quickly(fraction | hidden_bit, binary, decimal);
    if (SS_UNLIKELY(!digits)) {
        if (!biased && !fraction) return (ss_byte *)memcpy(to, "0.0", 3) + 3;
        int lopsided = !fraction && biased > 1;
        if (lopsided) decimal = (binary * 1262611 - 524031) >> 22; /* floor(log10(3/4 * 2**binary)) */
        digits = ss_shortest_digits_exactly(biased ? fraction | hidden_bit : fraction, binary, decimal, lopsided);
        for (; digits < seventeen_digits / 10; decimal--) digits *= 10;
    }
    int short_by_one = digits < seventeen_digits;
    return ss_lay_out_float(to, short_by_one ? digits * 10 : digits, decimal + 17 - short_by_one);
}

/* The shortest digits that read back as a finite float above zero, scaled to 17. The value is 0.digits * 10**point. */
SS_INLINE uint64_t ss_single_digits(uint32_t bits, int *point) {
    const uint64_t hidden_bit = 1 << 23;
    uint64_t fraction = bits & (hidden_bit - 1), digits = 0;
    int biased = (int)(bits >> 23), binary = (biased ? biased : 1) - 150, decimal = binary * 1262611 >> 22;
    if (SS_LIKELY(biased && fraction)) digits = ss_shortest_digits_quickly(fraction | hidden_bit, binary, decimal);
    if (SS_UNLIKELY(!digits)) {
        int lopsided = !fraction && biased > 1;
        if (lopsided) decimal = (binary * 1262611 - 524031) >> 22;
        digits = ss_shortest_digits_exactly(biased ? fraction | hidden_bit : fraction, binary, decimal, lopsided);
        for (; digits < 1000000; decimal--) digits *= 10;
    }
    /* Read by way of a double, as nearly every reader does, this one's shortest digits would give its neighbour. */
    if (SS_UNLIKELY(bits == 0x15AE43FD)) digits = 70385307, decimal = -33;
    int count = 7 + (digits >= 10000000) + (digits >= 100000000);
    *point = decimal + count;
    return digits * (count == 7 ? 10000000000u : count == 8 ? 1000000000u : 100000000u);
}

/* Writes a finite float in the layout of repr(). */
SS_OUTLINE ss_byte *ss_format_single(ss_byte *to, float value) {
    uint32_t bits = ss_float_bits(value);
    int point;
    *to = '-';
    to += bits >> 31;
    if (SS_UNLIKELY(!(bits << 1))) return (ss_byte *)memcpy(to, "0.0", 3) + 3;
    uint64_t digits = ss_single_digits(bits & 0x7FFFFFFF, &point);
    return ss_lay_out_float(to, digits, point);
}

#endif
