cdef bint _try_fill(reading.PlainDecoder source, members.MemberTable table, tuple parts, Py_ssize_t base,
                    Py_ssize_t index, value) except -1
cdef object _finish(reading.PlainDecoder source, classes.ClassCodec inner, Py_ssize_t base, owner)
cdef object from_entries(reading.PlainDecoder source, classes.ClassCodec inner, tuple parts, dict entries, tag_name)
cdef object from_attributes(reading.PlainDecoder source, classes.ClassCodec inner, tuple parts, item, tuple places)
