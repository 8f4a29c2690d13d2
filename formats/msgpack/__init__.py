"""MessagePack. `serialize` and `deserialize` use the default settings. The rest stands in for the msgpack package."""

from shapeshift.msgpack.exceptions import (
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
from shapeshift.msgpack.ext import ExtType, Timestamp
from shapeshift.msgpack.packing import Packer, pack, packb
from shapeshift.msgpack.serializer import MsgPackSerializer
from shapeshift.msgpack.unpacking import Unpacker, unpack, unpackb

_DEFAULT = MsgPackSerializer()
serialize = _DEFAULT.serialize
deserialize = _DEFAULT.deserialize

dump, dumps, load, loads = pack, packb, unpack, unpackb
# The release of the msgpack package that the drop-in follows, for code that chooses its keywords by this.
version = (1, 2, 4)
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
