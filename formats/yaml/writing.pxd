from shapeshift cimport authoring
from shapeshift.yaml cimport scalars


cdef class YamlEncoder(authoring.TreeEncoder):
    pass


@cython.locals(waiting=list)
cpdef bytes render(indent, root)
cdef object _style_of(str text)
cdef str _spell(value)
