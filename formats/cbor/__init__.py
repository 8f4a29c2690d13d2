"""CBOR. The functions use the default settings."""

from shapeshift import authoring
from shapeshift.cbor.serializer import CborSerializer
from shapeshift.cbor.values import UNDEFINED, Simple, Tag

_DEFAULT = CborSerializer()
serialize = dumps = _DEFAULT.serialize
"""The bytes of a value, with the default options."""
deserialize = loads = _DEFAULT.deserialize
"""The value that the data holds, with the default options."""
dump = authoring.WholeFiles(_DEFAULT).dump
"""Writes a value to a binary file."""
load = authoring.WholeFiles(_DEFAULT).load
"""Reads the one value of a binary file."""

__all__ = [
    "UNDEFINED",
    "CborSerializer",
    "Simple",
    "Tag",
    "deserialize",
    "dump",
    "dumps",
    "load",
    "loads",
    "serialize",
]
