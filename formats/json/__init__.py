"""JSON. `serialize` and `deserialize` use the default settings. The rest stands in for the json module."""

import sys
from json import JSONDecodeError, detect_encoding as detect_encoding, scanner as scanner

from shapeshift.json.dropin import decoder as decoder, encoder as encoder
from shapeshift.json.dropin.decoder import JSONDecoder
from shapeshift.json.dropin.encoder import JSONEncoder
from shapeshift.json.dropin.functions import dump, dumps, load, loads
from shapeshift.json.serializer import JsonSerializer

# As with os.path, this lets other modules be imported under the names that the json package has.
sys.modules.update({f"{__name__}.decoder": decoder, f"{__name__}.encoder": encoder, f"{__name__}.scanner": scanner})

_DEFAULT = JsonSerializer()
serialize = _DEFAULT.serialize
"""The bytes of a value, with the default options."""
deserialize = _DEFAULT.deserialize
"""The value that the data holds, with the default options."""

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
