"""The errors of the drop-in, under the names that the msgpack package gives them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PackException = Exception
PackOverflowError = OverflowError
PackValueError = ValueError
UnpackValueError = ValueError


class UnpackException(Exception):
    """The base of the four errors below. Unpacking also raises plain ValueError."""


class BufferFull(UnpackException):
    """An `Unpacker` would have to hold more than `max_buffer_size` unread bytes."""


class OutOfData(UnpackException):
    """An `Unpacker` needs more input."""


class FormatError(ValueError, UnpackException):
    """A byte starts no MessagePack value."""


class StackError(ValueError, UnpackException):
    """Containers nest too deep."""


class ExtraData(ValueError):
    """Bytes follow the value. `unpacked` is the value, and `extra` the bytes."""

    def __init__(self, unpacked: Any, extra: bytes) -> None:
        super().__init__(unpacked, extra)
        self.unpacked = unpacked
        self.extra = extra

    def __str__(self) -> str:
        return f"extra data: {len(self.extra)} bytes follow the value"
