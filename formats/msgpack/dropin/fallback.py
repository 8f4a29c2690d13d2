"""`msgpack.fallback`, for code that imports from it. These are the same objects as the package's, in either mode."""

from shapeshift.msgpack.dropin.packing import Packer
from shapeshift.msgpack.dropin.unpacking import Unpacker, unpackb

__all__ = ["Packer", "Unpacker", "unpackb"]
