"""TAML, for files that people type. `serialize` and `deserialize` use the default settings."""

from shapeshift.taml.serializer import TamlSerializer

_DEFAULT = TamlSerializer()
serialize = _DEFAULT.serialize
"""The bytes of a value, with the default options."""
deserialize = _DEFAULT.deserialize
"""The value that the data holds, with the default options."""

__all__ = ["TamlSerializer", "deserialize", "serialize"]
