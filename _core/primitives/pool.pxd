

@cython.final
cdef class Pool:
    cdef object waiting

    cdef inline object take(self):
        with cython.critical_section(self):
            item = self.waiting
            self.waiting = None
        return item

    cdef inline void keep(self, item) noexcept:
        with cython.critical_section(self):
            if self.waiting is None:
                self.waiting = item
