"""JSON. `serialize` and `deserialize` use the default settings. The rest stands in for the json module."""

import sys
from json import JSONDecodeError
from json import detect_encoding as detect_encoding
from json import scanner as scanner

from shapeshift.json.decoder import JSONDecoder
from shapeshift.json.encoder import JSONEncoder
from shapeshift.json.functions import dump, dumps, load, loads
from shapeshift.json.serializer import JsonSerializer

# As with os.path, this lets another module be imported under a name in this package.
sys.modules[f"{__name__}.scanner"] = scanner

_DEFAULT = JsonSerializer()
serialize = _DEFAULT.serialize
deserialize = _DEFAULT.deserialize

__all__ = [
    "JSONDecodeError",
    "JSONDecoder",
    "JSONEncoder",
    "JsonSerializer",
    "deserialize",
    "dump",
    "dumps",
    "load",
    "loads",
    "serialize",
]
