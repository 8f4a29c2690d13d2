"""MessagePack. `serialize` and `deserialize` use the default settings. The rest stands in for the msgpack package."""

import sys

from shapeshift.msgpack.dropin import exceptions as exceptions, fallback as fallback
from shapeshift.msgpack.dropin.exceptions import (
    BufferFull,
    ExtraData,
    FormatError,
    OutOfData,
    PackException,
    PackOverflowError,
    PackValueError,
    StackError,
    UnpackException,
    UnpackValueError,
)
from shapeshift.msgpack.dropin.packing import Packer, pack, packb
from shapeshift.msgpack.dropin.unpacking import Unpacker, unpack, unpackb
from shapeshift.msgpack.ext import ExtType, Timestamp
from shapeshift.msgpack.serializer import MsgPackSerializer

# As with os.path, this lets other modules be imported under the names that the msgpack package has.
sys.modules.update({f"{__name__}.exceptions": exceptions, f"{__name__}.fallback": fallback})

_DEFAULT = MsgPackSerializer()
serialize = _DEFAULT.serialize
"""The bytes of a value, with the default options."""
deserialize = _DEFAULT.deserialize
"""The value that the data holds, with the default options."""

dump = pack
dumps = packb
load = unpack
loads = unpackb
version = (1, 2, 4)
"""The release of the msgpack package that the drop-in follows, for code that chooses its keywords by this."""
__version__ = ".".join(map(str, version))

__all__ = [
    "BufferFull",
    "ExtType",
    "ExtraData",
    "FormatError",
    "MsgPackSerializer",
    "OutOfData",
    "PackException",
    "PackOverflowError",
    "PackValueError",
    "Packer",
    "StackError",
    "Timestamp",
    "UnpackException",
    "UnpackValueError",
    "Unpacker",
    "deserialize",
    "dump",
    "dumps",
    "load",
    "loads",
    "pack",
    "packb",
    "serialize",
    "unpack",
    "unpackb",
    "version",
]
