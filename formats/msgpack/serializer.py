"""MessagePack's serializer."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.msgpack import markers
from shapeshift.msgpack.ext import ExtType, Timestamp
from shapeshift.msgpack.reading import MsgPackDecoder
from shapeshift.msgpack.writing import MsgPackEncoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Unpack

_EXTENSIONS = {
    "datetime.datetime": markers.Code.TIMESTAMP,
    "datetime.timedelta": markers.Code.DURATION,
    "decimal.Decimal": markers.Code.DECIMAL,
}


class MsgPackSerializer(authoring.Serializer):
    """MessagePack. It takes the options of every serializer, and this.

    own_extensions: use extension codes 100 to 109 for Decimal, timedelta, large integers and references. Turn it
        off if your application has its own meanings for them.
    """

    __module__ = "shapeshift.msgpack"

    format_name = "msgpack"
    has_positional_mode = True
    preserves_references = True
    streams_within_values = True

    own_extensions: bool

    def __init__(self, *, own_extensions: bool = True, **options: Unpack[authoring.SharedOptions]) -> None:
        self._settle(own_extensions=bool(own_extensions))
        super().__init__(**options)
        if self.references is not authoring.References.OFF and not own_extensions:
            raise ValueError("references are extensions 105 and 106, so they need own_extensions=True")

    def create_decoder(self) -> MsgPackDecoder:
        # Loaded now, so that no payload causes an import.
        from shapeshift.msgpack import payloads  # noqa: F401

        return MsgPackDecoder(self.own_extensions)

    def create_encoder(self) -> MsgPackEncoder:
        return MsgPackEncoder(self.own_extensions)

    def create_scanner(self) -> authoring.Scanner:
        from shapeshift.msgpack.scanning import MsgPackScanner

        return MsgPackScanner()

    def vector_header(self, count: int) -> bytes:
        if count >> 32:
            raise authoring.SerializationError("a MessagePack array holds at most 4294967295 elements")
        return bytes((markers.ARRAY32,)) + count.to_bytes(4)

    def native_converter(self, annotation: Any, shared: Callable[[], authoring.Codec]) -> authoring.Codec | None:
        if not isinstance(annotation, type):
            return None
        code = _EXTENSIONS.get(f"{annotation.__module__.removeprefix('_py')}.{annotation.__qualname__}")
        if annotation not in (ExtType, Timestamp) and (code is None or (code > 0 and not self.own_extensions)):
            return None
        from shapeshift.msgpack import natives

        return natives.codec_for(annotation, code, shared)
