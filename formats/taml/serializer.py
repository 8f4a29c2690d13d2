"""TAML's serializer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift import authoring
from shapeshift.taml.checking import CheckedRoot
from shapeshift.taml.reading import TamlDecoder
from shapeshift.taml.writing import TamlEncoder


class TamlSerializer(authoring.Serializer):
    """Tab Annotated Markup Language 0.2, in UTF-8. It takes the options of every serializer."""

    __module__ = "shapeshift.taml"

    format_name = "taml"
    is_text = True
    document_separator = None
    # In a file that someone typed, an unknown member is a typing mistake.
    default_unknown = "error"

    def create_decoder(self) -> TamlDecoder:
        return TamlDecoder()

    def create_encoder(self) -> TamlEncoder:
        return TamlEncoder()

    def lenient_tokens(self, contract: Any) -> tuple[authoring.Token, ...]:
        is_number = contract.kind == "primitive" and contract.primitive in ("integer", "float")
        return (authoring.Token.STRING,) if is_number else ()

    def root_codec(self, codec: authoring.Codec, codec_for: Callable[[Any], authoring.Codec]) -> authoring.Codec:
        return CheckedRoot(codec, codec_for)
