"""TOML, for files that people type. `serialize` and `deserialize` use the default settings."""

from shapeshift.toml.serializer import TomlSerializer

_DEFAULT = TomlSerializer()
serialize = _DEFAULT.serialize
deserialize = _DEFAULT.deserialize

__all__ = ["TomlSerializer", "deserialize", "serialize"]
