from shapeshift.json.dropin cimport dumping, loading

cdef dumping.Style _DEFAULT_STYLE


cdef bint _inherits(encoder, str name) except -1
