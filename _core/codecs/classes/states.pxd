cdef Py_ssize_t _MOST_BITS


@cython.final
cdef class Place:
    cdef readonly str attribute, name
    cdef readonly Codec codec
    cdef public int64_t bit
    cdef public bint is_required, is_declared, is_shadowed


@cython.final
cdef class _Known:
    cdef Py_ssize_t count
    cdef tuple places
    cdef members.NameTable table


cdef class StateCodec(classes.ClassCodec):
    cdef bint gets_state, sets_state, is_strict, takes_dict
    cdef saved_collections.SavedCollectionCodec items
    cdef Codec others
    cdef object indexes_left, objection_to
    cdef public object encode_name
    cdef _Known known
    cdef dict by_name, by_attribute
    cdef list defaults, computed, omitted, slots
    cdef Py_ssize_t required

    cdef object read_open(self, Decoder decoder, tag_name, bint has_tag)
    cdef object read_state(self, Decoder decoder, instance, tag_name, bint has_tag)
    cdef int write_state(self, Encoder encoder, value, dict attributes, tag_name, tag) except -1
    @cython.locals(place=Place, seen=int64_t, count=Py_ssize_t, name=str)
    cdef object _read_attributes(self, Decoder decoder, instance, tag_name, bint has_tag)
    cdef inline int _set(self, instance, state, Place place, value) except -1
    @cython.locals(place=Place, attributes=dict, member=member_plans.MemberPlan)
    cdef dict attributes_of(self, value, state)


cdef object _read_value(Decoder decoder, Codec attribute)
cdef object _late_ones(dict attributes)
cdef object _own_dict(instance)
