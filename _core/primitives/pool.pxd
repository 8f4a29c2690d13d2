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
