"""YAML's serializer."""

from __future__ import annotations

from typing import Any

from shapeshift import authoring
from shapeshift.yaml.reading import YamlDecoder
from shapeshift.yaml.scanning import YamlScanner
from shapeshift.yaml.writing import YamlEncoder

Token = authoring.Token


class YamlSerializer(authoring.Serializer):
    """YAML 1.1 and 1.2, by way of libyaml. It takes the options of every serializer."""

    __module__ = "shapeshift.yaml"

    format_name = "yaml"
    is_text = True
    document_start = b"---\n"
    # In a file that someone typed, an unknown member is a typing mistake.
    default_unknown = "error"

    def create_decoder(self) -> YamlDecoder:
        return YamlDecoder()

    def create_encoder(self) -> YamlEncoder:
        return YamlEncoder()

    def create_scanner(self) -> YamlScanner:
        return YamlScanner()

    def as_message(self, data: bytes) -> bytes:
        return self.document_start + data.removesuffix(b"...\n" * data.endswith(b"\n...\n")) + b"...\n"

    def lenient_tokens(self, contract: Any) -> tuple[authoring.Token, ...]:
        if contract.kind == "primitive" and contract.primitive == "binary":
            return (Token.BINARY, Token.NUMBER)
        # The declared type decides what a plain scalar is.
        return (Token.STRING, Token.NUMBER, Token.BOOLEAN) if contract.kind in ("primitive", "enum") else ()
