from libc.stdint cimport int64_t, uint64_t, uintptr_t

ctypedef struct Bucket:
    uintptr_t address
    int64_t number


@cython.final
cdef class IdentityTable:
    # Open addressing, at most half full. An empty bucket has the number 0. Every `number` is from 1 to `count`.
    cdef Bucket *buckets
    cdef unsigned char *statuses
    cdef int bits
    cdef readonly int64_t count
    cdef readonly list values, slots

    cdef int grow(self) except -1
    cpdef int64_t number_at(self, uintptr_t address) noexcept
    cpdef int truncate(self, int64_t count) except -1

    cdef inline Bucket *bucket_of(self, uintptr_t address) noexcept:
        cdef uint64_t at = <uint64_t>address * 0x9E3779B97F4A7C15ULL >> (64 - self.bits)
        while self.buckets[at].number and self.buckets[at].address != address:
            at = (at + 1) & ((<uint64_t>1 << self.bits) - 1)
        return self.buckets + at

    cdef inline int64_t number_of(self, value) noexcept:
        return self.bucket_of(<uintptr_t><void *>value).number

    cdef inline int64_t add(self, value, slot) except -1:
        if (self.count + 1) >> (self.bits - 1):
            self.grow()
        self.slots.append(slot)
        self.values.append(value)
        self.count += 1
        self.bucket_of(<uintptr_t><void *>value)[0] = Bucket(<uintptr_t><void *>value, self.count)
        return self.count

    cdef inline int status(self, int64_t number) noexcept:
        return self.statuses[number]

    cdef inline void set_status(self, int64_t number, int status) noexcept:
        self.statuses[number] = status
