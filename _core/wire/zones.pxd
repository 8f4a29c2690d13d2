cpdef object name_of(moment)
cpdef object place(moment, is_only_instant, suffix)
