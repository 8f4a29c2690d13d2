/* Runs every kernel on generated input and prints a digest of the results, which must be the same in every build.
   Each input ends where an unmapped page begins, so a read or a write past it is a crash. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "number_format.h"
#include "number_parse.h"
#include "scan.h"
#include "utf8.h"

static uint64_t state = 1, digest;

static uint64_t next(void) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

static void note(uint64_t value) { digest = (digest << 7 | digest >> 57) * 0x9E3779B97F4A7C15u + value; }

static void note_bytes(const ss_byte *from, size_t size) {
    note(size);
    while (size--) note(*from++);
}

static void report(const char *name) {
    printf("%s %016llx\n", name, (unsigned long long)digest);
    digest = 0;
}

static ss_byte *guarded_end(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    ss_byte *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, page, PROT_NONE)) abort();
    return start + page;
}

static void scan(const ss_byte *from, size_t size, ss_byte *to) {
    ss_byte largest;
    note(ss_ascii_run(from, size));
    note(ss_plain_run(from, size));
    note(ss_space_run(from, size));
    note(ss_is_ascii(from, size));
    note(ss_is_utf8(from, size));
    note(ss_count_continuations(from, size, &largest));
    note(largest);
    note(ss_count_line_feeds(from, size));
    ss_stops stops = {1, 0};
    for (size_t at = 0; at <= size; at++) note(at = ss_next_ascii_stop(&stops, from, size, at));
    note_bytes(to, ss_copy_plain_run(to, from, size));
}

int main(void) {
    ss_byte *input = guarded_end(), *output = guarded_end();
    printf("vector %d\n", SS_VECTOR);

    /* Every byte, at every place, in the lengths around each size of block. */
    for (const char *filler = "a \xA9"; *filler; filler++) {
        for (size_t size = 0; size <= 65; size += size < 33 || size > 62 ? 1 : 15) {
            for (size_t at = 0; at < size + !size; at++) {
                for (int byte = 0; byte < 256; byte++) {
                    memset(input - size, *filler, size);
                    if (size) (input - size)[at] = (ss_byte)byte;
                    scan(input - size, size, output - size);
                }
            }
        }
    }
    report("one-byte");

    for (int round = 0; round < 50000; round++) {
        size_t size = next() % 200, rarity = 1 + next() % 60;
        for (ss_byte *at = input - size; at < input; at++) {
            *at = next() % rarity ? (ss_byte)(round & 1 ? " \t\r\n" : "az~!")[next() % 4] : (ss_byte)next();
        }
        scan(input - size, size, output - size);
    }
    report("mixed");

    for (int round = 0; round < 100000; round++) {
        ss_byte *text = output - SS_NUMBER_ROOM;
        int64_t integer = (int64_t)next();
        note_bytes(text, (size_t)(ss_format_integer(text, integer >> next() % 64) - text));
        double value = round % 4 ? ss_bits_double(next()) : (double)(next() % 10000000000000u >> round % 43) / 1e4, back;
        if (value - value != 0) continue;
        size_t size = (size_t)(ss_format_double(text, value) - text);
        note_bytes(text, size);
        memcpy(input - size, text, size);
        ss_decimal number;
        if (ss_scan_decimal(input - size, input, &number, size & 1) != input) abort();
        int converted = ss_decimal_to_double(&number, &back);
        if (converted && back != value) abort();
        note(converted);
    }
    report("numbers");
    return 0;
}
