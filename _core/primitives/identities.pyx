"""Objects numbered by identity. identities.py is the twin, and documents the interface."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc


cdef class IdentityTable:
    def __cinit__(self):
        self.values = []
        self.slots = []
        self.bits = 2
        self.grow()

    def __dealloc__(self):
        PyMem_Free(self.buckets)
        PyMem_Free(self.statuses)

    cdef int grow(self) except -1:
        cdef int64_t index
        cdef void *statuses = PyMem_Realloc(self.statuses, <size_t>2 << self.bits)
        if statuses == NULL:
            raise MemoryError
        self.statuses = <unsigned char *>statuses
        cdef void *buckets = PyMem_Calloc(<size_t>4 << self.bits, sizeof(Bucket))
        if buckets == NULL:
            raise MemoryError
        PyMem_Free(self.buckets)
        self.buckets = <Bucket *>buckets
        self.bits += 2
        # In the order of their numbers, so that clearing the last one's bucket still undoes its insertion.
        for index in range(self.count):
            value = self.values[index]
            self.bucket_of(<uintptr_t><void *>value)[0] = Bucket(<uintptr_t><void *>value, index + 1)
        return 0

    cpdef int64_t number_at(self, uintptr_t address) noexcept:
        return self.bucket_of(address).number

    cpdef int truncate(self, int64_t count) except -1:
        while self.count > max(count, 0):
            self.count -= 1
            value = self.values[self.count]
            self.bucket_of(<uintptr_t><void *>value).number = 0
        del self.values[self.count:]
        del self.slots[self.count:]
        return 0
