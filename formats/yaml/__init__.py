"""YAML, for files that people type. `serialize` and `deserialize` use the default settings."""

try:
    import yaml.cyaml  # noqa: F401
except ImportError:
    raise ImportError("YAML needs the extra yaml, which is PyYAML with libyaml: pip install PyYAML") from None

from shapeshift.yaml.serializer import YamlSerializer
from shapeshift.yaml.tagged import TaggedValue

_DEFAULT = YamlSerializer()
serialize = _DEFAULT.serialize
"""The bytes of a value, with the default options."""
deserialize = _DEFAULT.deserialize
"""The value that the data holds, with the default options."""

__all__ = ["TaggedValue", "YamlSerializer", "deserialize", "serialize"]
