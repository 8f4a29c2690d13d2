"""Bencode, the format of BitTorrent's files (BEP 3), for shapeshift."""

from typing import TYPE_CHECKING, Any

import shapeshift
from shapeshift import authoring

if TYPE_CHECKING or not shapeshift.COMPILED:
    from bencode_format import grammar
else:
    from bencode_format import compiled as grammar


class BencodeSerializer(authoring.Serializer):
    """Bencode has integers, byte strings, lists and dictionaries. Writing a null, a bool or a float raises."""

    format_name = "bencode"
    has_null = False
    has_one_kind_of_string = True
    streams_within_values = True

    def __init__(self, *, sort_keys: bool = True, **options: Any) -> None:
        # The specification wants the keys of a dictionary in order.
        super().__init__(sort_keys=sort_keys, **options)

    def create_decoder(self) -> authoring.Decoder:
        return grammar.BencodeDecoder()

    def create_encoder(self) -> authoring.Encoder:
        return grammar.BencodeEncoder()

    def create_scanner(self) -> authoring.Scanner:
        return grammar.BencodeScanner()

    def lenient_tokens(self, contract: Any) -> tuple[authoring.Token, ...]:
        # A string that is not UTF-8 arrives as binary data.
        return (authoring.Token.BINARY,) if getattr(contract, "primitive", None) == "binary" else ()
