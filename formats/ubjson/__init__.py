"""UBJSON. The functions use the default settings."""

from shapeshift import authoring
from shapeshift.ubjson.serializer import UbjsonSerializer

_DEFAULT = UbjsonSerializer()
serialize = dumps = _DEFAULT.serialize
"""The bytes of a value, with the default options."""
deserialize = loads = _DEFAULT.deserialize
"""The value that the data holds, with the default options."""
dump = authoring.WholeFiles(_DEFAULT).dump
"""Writes a value to a binary file."""
load = authoring.WholeFiles(_DEFAULT).load
"""Reads the one value of a binary file."""

__all__ = ["UbjsonSerializer", "deserialize", "dump", "dumps", "load", "loads", "serialize"]
