"""YAML, for files that people type. `serialize` and `deserialize` use the default settings."""

try:
    import yaml.cyaml  # noqa: F401
except ImportError:
    raise ImportError("YAML needs the extra yaml, which is PyYAML with libyaml: pip install PyYAML") from None

from shapeshift.yaml.serializer import YamlSerializer

_DEFAULT = YamlSerializer()
serialize = _DEFAULT.serialize
deserialize = _DEFAULT.deserialize

__all__ = ["YamlSerializer", "deserialize", "serialize"]
