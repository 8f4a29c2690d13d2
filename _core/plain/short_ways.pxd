cdef bint _has_room(reading.PlainDecoder source, Py_ssize_t count) noexcept
cdef object _finish(reading.PlainDecoder source, classes.ClassCodec inner, Py_ssize_t base, owner)
cdef bint _fits(reading.PlainDecoder source, members.MemberTable table, tuple exact, Py_ssize_t index, value) except -1
cdef object from_entries(reading.PlainDecoder source, classes.ClassCodec inner, tuple exact, dict entries)
cdef object from_attributes(reading.PlainDecoder source, classes.ClassCodec inner, tuple exact, item, tuple places)
cdef object as_tuple(reading.PlainDecoder source, members.MemberTable table, items)
