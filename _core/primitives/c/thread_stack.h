/* How far this thread's C stack may grow before nesting must stop. Include Python.h first. */
#ifndef SS_THREAD_STACK_H
#define SS_THREAD_STACK_H

#include "platform.h"

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <pthread.h>
#endif
#if defined(__linux__)
#include <sys/auxv.h>
#include <sys/resource.h>
#endif

#if defined(__GNUC__)
#define ss_stack_pointer() ((uintptr_t)__builtin_frame_address(0))
#else
#include <intrin.h>
#define ss_stack_pointer() ((uintptr_t)_AddressOfReturnAddress())
#endif

/* Left free for raising the error, and for user code that runs at the deepest level. */
#define SS_STACK_MARGIN (48 * 1024)
/* Assumed to be free on a stack whose bounds are unknown, such as a fiber's. */
#define SS_UNKNOWN_STACK (64 * 1024)

typedef struct {
    uintptr_t low, high;
} ss_stack_bounds;

SS_OUTLINE ss_stack_bounds ss_find_stack_bounds(void) {
    ss_stack_bounds bounds = {1, 1};
#if defined(_WIN32)
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    bounds.low = low;
    bounds.high = high;
#elif defined(__APPLE__)
    bounds.high = (uintptr_t)pthread_get_stackaddr_np(pthread_self());
    bounds.low = bounds.high - pthread_get_stacksize_np(pthread_self());
#elif defined(__linux__)
    pthread_attr_t attributes;
    void *low;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return bounds;
    if (pthread_attr_getstack(&attributes, &low, &size) == 0) {
        bounds.low = (uintptr_t)low;
        bounds.high = bounds.low + size;
#if !defined(__GLIBC__)
        /* Of the first stack, musl reports only the part that is mapped so far. Arguments and the environment
           may take a quarter of the limit. That stack is known by the kernel's data at its top, and not by its
           thread, since the main thread of a forked child runs on the stack of whichever thread forked. */
        uintptr_t kernel_data = getauxval(AT_RANDOM), page = getauxval(AT_PAGESZ);
        struct rlimit limit;
        if (kernel_data + page - bounds.high < 2 * page && getrlimit(RLIMIT_STACK, &limit) == 0) {
            size_t allowed = limit.rlim_cur < (64u << 20) ? (size_t)limit.rlim_cur : (64u << 20);
            bounds.low = bounds.high - allowed / 4 * 3;
        }
#endif
    }
    pthread_attr_destroy(&attributes);
#endif
    return bounds;
}

/* The lowest stack address at which another container may be opened. */
SS_INLINE uintptr_t ss_stack_floor(void) {
    static SS_THREAD_LOCAL ss_stack_bounds bounds;
    uintptr_t here = ss_stack_pointer();
    if (SS_UNLIKELY(!bounds.high)) bounds = ss_find_stack_bounds();
    if (SS_UNLIKELY(here < bounds.low || here > bounds.high)) return here - SS_UNKNOWN_STACK;
    size_t half = (bounds.high - bounds.low) / 2;
    return bounds.low + (half < SS_STACK_MARGIN ? half : SS_STACK_MARGIN);
}

#endif
