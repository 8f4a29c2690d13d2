/* With SS_EXACT_INPUT, a reader works on a copy of exactly its input's size. AddressSanitizer then sees a read one
   byte too far, which the NUL after a bytes object or the slack in a bytearray would hide. */
#ifndef SS_EXACT_INPUT_H
#define SS_EXACT_INPUT_H

#include <stdlib.h>

#include "platform.h"

#ifdef SS_EXACT_INPUT
SS_INLINE const ss_byte *ss_borrow_input(const ss_byte *data, size_t size) {
    static const ss_byte nothing[1];
    if (!size) return nothing + 1;
    void *copy = malloc(size);
    if (!copy) abort();
    return (const ss_byte *)memcpy(copy, data, size);
}

SS_INLINE void ss_return_input(const ss_byte *data, size_t size) {
    if (size) free((void *)data);
}
#else
#define ss_borrow_input(data, size) (data)
#define ss_return_input(data, size) ((void)0)
#endif

#endif
