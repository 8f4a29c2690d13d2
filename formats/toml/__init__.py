"""TOML, for files that people type. `serialize` and `deserialize` use the default settings."""

from shapeshift.toml.serializer import TomlSerializer

_DEFAULT = TomlSerializer()
serialize = _DEFAULT.serialize
"""The bytes of a value, with the default options."""
deserialize = _DEFAULT.deserialize
"""The value that the data holds, with the default options."""

__all__ = ["TomlSerializer", "deserialize", "serialize"]
