"""CBOR's serializer."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.cbor import markers
from shapeshift.cbor.reading import CborDecoder
from shapeshift.cbor.values import Simple, Tag
from shapeshift.cbor.writing import CborEncoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Classes are known by name, so that mapping a type imports none that the program has not.
_TAGS = {
    "datetime.datetime": markers.Tags.DATETIME_TEXT,
    "decimal.Decimal": markers.Tags.DECIMAL,
    "uuid.UUID": markers.Tags.UUID,
    "builtins.set": markers.Tags.SET,
    "builtins.frozenset": markers.Tags.SET,
}
_FOREIGN_TAGS = {
    "datetime.date": (markers.Tags.DATE_TEXT, markers.Tags.EPOCH_DAYS),
    "fractions.Fraction": (markers.Tags.RATIONAL,),
    **{
        f"ipaddress.{version}{kind}": (tag, markers.Tags.NETWORK_ADDRESS, markers.Tags.NETWORK_PREFIX)
        for version, tag in (("IPv4", markers.Tags.IPV4), ("IPv6", markers.Tags.IPV6))
        for kind in ("Address", "Network", "Interface")
    },
}


def _name(cls: Any) -> str:
    return f"{cls.__module__.removeprefix('_py')}.{cls.__qualname__}" if isinstance(cls, type) else ""


class CborSerializer(authoring.Serializer):
    """CBOR, RFC 8949. It takes the options of every serializer, but does not preserve references."""

    __module__ = "shapeshift.cbor"

    format_name = "cbor"
    streams_within_values = True

    def create_decoder(self) -> CborDecoder:
        return CborDecoder()

    def create_encoder(self) -> CborEncoder:
        return CborEncoder()

    def create_scanner(self) -> authoring.Scanner:
        from shapeshift.cbor.scanning import CborScanner

        return CborScanner()

    def vector_header(self, count: int) -> bytes:
        return bytes((markers.ARRAY | markers.FOLLOWS_8,)) + count.to_bytes(8)

    def native_converter(self, annotation: Any, shared: Callable[[], authoring.Codec]) -> authoring.Codec | None:
        cls = annotation
        while hasattr(cls, "__origin__"):
            cls = cls.__origin__
        if tags := _FOREIGN_TAGS.get(_name(cls)):
            from shapeshift.cbor.foreign import ForeignTagCodec

            codec = shared()
            return ForeignTagCodec(codec, cls, tags) if codec.contract.kind == "primitive" else codec
        tag = _TAGS.get(_name(cls))
        if tag is None and cls is not Tag and cls is not Simple:
            return None
        from shapeshift.cbor import natives

        if tag is None:
            return natives.OwnValueCodec(cls, self.plain_codec)
        codec = shared()
        # A mark such as Tagged() gives the type another shape.
        return natives.tagged(tag, codec) if codec.contract.kind in ("primitive", "sequence") else codec

    def lenient_tokens(self, contract: Any) -> tuple[authoring.Token, ...]:
        return (authoring.Token.BINARY,) if _name(contract.type) in _FOREIGN_TAGS else ()
