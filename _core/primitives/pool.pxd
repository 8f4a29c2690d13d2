from cpython.pythread cimport PyThread_get_thread_ident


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


@cython.final
cdef class LastAnswer:
    cdef object question, answer

    cdef inline object to(self, question):
        with cython.critical_section(self):
            answer = self.answer if self.question is question else None
        return answer

    cdef inline object note(self, question, answer):
        # The earlier pair is released outside the section, since that may run code.
        with cython.critical_section(self):
            _question, _answer = self.question, self.answer
            self.question, self.answer = question, answer
        return answer


@cython.final
cdef class Claim:
    cdef unsigned long owner
    cdef Py_ssize_t count

    cdef inline bint try_take(self) noexcept:
        cdef unsigned long thread = PyThread_get_thread_ident()
        cdef bint is_taken = False
        with cython.critical_section(self):
            if self.count == 0 or self.owner == thread:
                self.owner, self.count, is_taken = thread, self.count + 1, True
        return is_taken

    cdef inline void release(self) noexcept:
        with cython.critical_section(self):
            self.count -= 1
