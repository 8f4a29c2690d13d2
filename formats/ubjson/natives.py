"""The converter for the one type that UBJSON has a form of its own for. Imported when that type is first mapped."""

from __future__ import annotations

from typing import Any

from shapeshift import authoring
from shapeshift.ubjson.reading import UbjsonDecoder
from shapeshift.ubjson.writing import UbjsonEncoder


class CharConverter(authoring.Converter[str]):
    """`Char` as a `C`. The shared codec, which writes a string, takes whatever a `C` cannot hold.

    It also takes dict keys, which are spelled by a coder that is not UBJSON's.
    """

    def __init__(self, shared: authoring.Codec) -> None:
        self.shared = shared

    def read(self, decoder: Any, context: Any) -> Any:
        character = decoder.try_read_char() if isinstance(decoder, UbjsonDecoder) else None
        return self.shared.read_from(decoder) if character is None else character

    def write(self, encoder: Any, value: str, context: Any) -> None:
        if isinstance(encoder, UbjsonEncoder) and type(value) is str and len(value) == 1 and value.isascii():
            encoder.write_char(value)
        else:
            self.shared.write_to(encoder, value)

    def contract(self, describe: Any) -> authoring.PrimitiveContract:
        return authoring.PrimitiveContract(self.shared.contract.type, "string", "char", native={"ubjson-marker": "C"})
