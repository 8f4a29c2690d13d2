cpdef object parse(int form, str text, decoder)
cpdef object spell(int form, value)
