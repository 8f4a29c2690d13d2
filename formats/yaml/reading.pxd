from libc.stdint cimport int64_t

from shapeshift cimport authoring
from shapeshift.yaml cimport composing, scalars


cdef class YamlDecoder(authoring.TreeDecoder):
    cdef int version

    cdef object _read_tagged(self, composing.YamlNode node)
    @cython.locals(node=composing.YamlNode)
    cdef object read_plain(self, int64_t kinds)
    cdef composing.YamlNode _value_due(self)
