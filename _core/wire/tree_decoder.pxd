from shapeshift._core.primitives cimport bounds

cdef Py_ssize_t _DEEPEST_COPY
cdef tuple _TOKENS


cdef object copy_plain(bounds.Bounds coder, item, int64_t kinds, Py_ssize_t depth)


cdef class TreeDecoder(decoder.Decoder):
    cdef object parse, owner
    cdef tuple children
    cdef bint is_text, copies
    cdef stack.ValueStack outer
    cdef dict skipped
    cdef readonly nodes.Node node

    @cython.locals(depth=Py_ssize_t, waiting=list)
    cpdef int skip(self) except -1
    cdef inline Py_ssize_t _next_member(self, members.NameTable table, Py_ssize_t expected) except -1

    cpdef int consume(self, tokens.Token token) except -1
    cpdef nodes.Node node_for(self, item)
    @cython.final
    cdef int stand_on(self, tuple documents) except -1
    @cython.final
    cdef object item_due(self)
    @cython.final
    cdef object next_item(self)
    cdef inline bint _step(self) noexcept
    cdef Py_ssize_t _find_tag(self, members.NameTable name, members.NameTable tags, bint anywhere) except -1
    @cython.final
    cdef bint is_at_key(self) noexcept
    @cython.final
    cdef object reading(self, tokens.Token token)
    @cython.final
    cdef int pass_item(self) except -1
    @cython.final
    cdef bint descend(self, owner, tuple children, int state) except -1
    @cython.final
    cdef bint ascend(self) except -1

    cdef object _bare_value(self)
    cdef tokens.Token _token_of(self, item) except? tokens.Token.END_DOCUMENT
    @cython.locals(node=nodes.Node, wanted=int)
    cdef object _read_as(self, item, tokens.Token token)
    cdef object _name(self)
    cdef object _take_as(self, tokens.Token token, str expected)
    cdef object _number(self, str expected, int64_t kinds)
    cdef bint _try_open(self, tokens.Token token) except -1
    cdef int refuse_cycle(self, owner) except -1
    cdef tuple _flattened(self, entries)
    cdef bint _try_close(self, tokens.Token opener) except -1
