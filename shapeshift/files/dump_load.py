"""`dump` and `load`, for a format's module to offer."""

from __future__ import annotations

from shapeshift._core.engine import Undeclared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

    from shapeshift._format_base import Format


class WholeFiles:
    """Binary files that hold one value each."""

    def __init__(self, serializer: Format) -> None:
        self._serializer = serializer

    def dump(self, value: Any, file: IO[bytes], type: Any = Undeclared) -> None:
        """Writes a value. If it cannot be serialized, nothing is written."""
        from shapeshift.files import chunks

        chunks.chunk_writer(file)(self._serializer.serialize(value, type))

    def load(self, file: IO[bytes], type: Any = Undeclared) -> Any:
        """The one value that the rest of a file holds."""
        from shapeshift.files import chunks

        if isinstance(file, (bytes, bytearray, memoryview)):
            raise TypeError("load takes a binary file; pass bytes to loads")
        # One `read()` of a non-blocking file would give what has arrived so far as if that were all.
        return self._serializer.deserialize(b"".join(iter(chunks.chunk_reader(file), b"")), type)
