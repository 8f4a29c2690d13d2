from shapeshift cimport authoring

cdef dict _WORDS, _BOOLEANS


cpdef authoring.Token core_token(str text) except? authoring.Token.END_DOCUMENT
cpdef object boolean_of(str text)
cpdef object number_of(str text, int version)
cpdef authoring.Token old_token(str text, bint has_old_booleans) except? authoring.Token.END_DOCUMENT
cpdef int check_untyped(str text) except -1
cpdef bint needs_quotes(str text) except -1
