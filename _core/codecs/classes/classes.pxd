cdef class ClassCodec(codec.Codec):
    cdef readonly object cls, plan
    cdef readonly members.MemberTable table
    cdef readonly dict indexes
    cdef readonly makers.Maker maker
    cdef unknown_members.UnknownMembers unknown
    cdef readonly codec.Codec other_input
    cdef bint gathers_faults, writes_extras
    cdef members.MemberTable every
    cdef tuple order
    cdef writing.Selection selection
    cdef writing.Guard guard
    cdef writing.WritingCallbacks callbacks
    cdef public object explain_subclass

    cdef inline object read_member(self, members.MemberTable table, Py_ssize_t index, Decoder decoder)
    cdef inline int write_member(self, members.MemberTable table, Py_ssize_t index, Encoder encoder, value) except -1

    cdef object read_tagged(self, Decoder decoder, tag_name)
    cdef object read_after_tag(self, Decoder decoder, members.NameTable name, Py_ssize_t own, value)
    cdef Py_ssize_t read_members(self, Decoder decoder, tag_name) except -1
    cdef int read_entries(self, Decoder decoder, Py_ssize_t base, Py_ssize_t own, tag_name,
                          members.NameTable had) except -1
    cdef Py_ssize_t _read_other_entry(self, Decoder decoder, name, tag_name, bint has_had_tag) except -2
    cdef int fill_missing(self, Decoder decoder, Py_ssize_t base, strays) except -1

    cdef int write_tagged(self, Encoder encoder, value, tag_name, tag) except -1
    cdef inline int start_map(self, Encoder encoder, Py_ssize_t count, tag_name, tag) except -1
    cdef inline int _write_all(self, Encoder encoder, value, tag_name, tag) except -1
    cdef inline int _write_rest(self, members.MemberTable table, Encoder encoder, value, Py_ssize_t index) except -1
    @cython.locals(count=Py_ssize_t)
    cdef int _write_some(self, Encoder encoder, value, int64_t bits, tag_name, tag) except -1
    @cython.locals(index=Py_ssize_t, step=Py_ssize_t, count=Py_ssize_t, extras=dict, waiting=list)
    cdef int write_chosen(self, Encoder encoder, value, list chosen, tag_name, tag) except -1
    cdef object prepare(self, Encoder encoder, value)
    cdef object stand_in(self, Encoder encoder, value)
