"""One idle object, handed to one thread at a time. pool.py is the twin, and documents the interface."""


cdef class Pool:
    def take_idle(self):
        return self.take()

    def keep_idle(self, item):
        self.keep(item)


cdef class LastAnswer:
    pass


cdef class Claim:
    pass
