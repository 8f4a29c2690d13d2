from shapeshift cimport authoring
from shapeshift.yaml cimport scalars


cdef class YamlNode(authoring.Node):
    cdef public bint is_plain, is_anchor, is_set, is_merge
    cdef public object tag
    cdef authoring.Token inner
    cdef int version
    cdef readonly Py_ssize_t values, characters


@cython.final
cdef class Composer:
    cdef Py_ssize_t max_depth, most_values, most_characters, values, characters
    cdef int asked, version
    cdef str limit_name, text
    cdef dict anchors
    cdef list open

    @cython.locals(node=YamlNode, parent=YamlNode, documents=list, children=list)
    cpdef list compose(self, parser)
    @cython.locals(node=YamlNode)
    cdef YamlNode _start(self, event, authoring.Token token, value)
    @cython.locals(node=YamlNode, text=str)
    cdef YamlNode _scalar(self, event)
    @cython.locals(node=YamlNode, target=YamlNode)
    cdef YamlNode _alias(self, event)
    @cython.locals(children=list, key=YamlNode, index=Py_ssize_t, seen=set, merges=bint)
    cdef int _finish_map(self, YamlNode node) except -1


@cython.locals(node=YamlNode)
cdef YamlNode new_node(authoring.Token token, value, Py_ssize_t line, Py_ssize_t column)
@cython.locals(node=YamlNode)
cpdef YamlNode empty_document()
cdef object _identity(YamlNode key)
