"""YAML's serializer."""

from __future__ import annotations

from typing import Any, Unpack

from shapeshift import authoring
from shapeshift.yaml.reading import YamlDecoder
from shapeshift.yaml.scanning import YamlScanner
from shapeshift.yaml.tagged import TaggedValue, TaggedValueCodec
from shapeshift.yaml.writing import YamlEncoder

Token = authoring.Token
_VERSIONS = (None, "1.1", "1.2")


class YamlSerializer(authoring.Serializer):
    """YAML 1.1 and 1.2, by way of libyaml. It takes the options of every serializer, and these.

    version: "1.1" or "1.2" settles what the two read differently. A `%YAML` line wins over it.
    indent: the spaces for each level of a map, from 2 to 9.
    """

    __module__ = "shapeshift.yaml"

    format_name = "yaml"
    is_text = True
    document_start = b"---\n"
    # In a file that someone typed, an unknown member is a typing mistake.
    default_unknown = "error"

    version: str | None
    indent: int

    def __init__(
        self, *, version: str | None = None, indent: int = 2, **options: Unpack[authoring.SharedOptions]
    ) -> None:
        if version not in _VERSIONS:
            raise ValueError(f'version must be "1.1", "1.2" or None, not {version!r}')
        if type(indent) is not int or not 2 <= indent <= 9:
            raise ValueError(f"indent must be a number of spaces from 2 to 9, not {indent!r}")
        self._settle(version=version, indent=indent)
        super().__init__(**options)

    def create_decoder(self) -> YamlDecoder:
        return YamlDecoder(_VERSIONS.index(self.version))

    def create_encoder(self) -> YamlEncoder:
        return YamlEncoder(self.indent)

    def create_scanner(self) -> YamlScanner:
        return YamlScanner()

    def as_message(self, data: bytes) -> bytes:
        return self.document_start + data.removesuffix(b"...\n" * data.endswith(b"\n...\n")) + b"...\n"

    def native_converter(self, annotation: Any, shared: Any) -> authoring.Codec | None:
        return (
            TaggedValueCodec(self.plain_codec) if getattr(annotation, "__origin__", annotation) is TaggedValue else None
        )

    def lenient_tokens(self, contract: Any) -> tuple[authoring.Token, ...]:
        if contract.kind == "primitive" and contract.primitive == "binary":
            return (Token.BINARY, Token.NUMBER)
        # The declared type decides what a plain scalar is.
        return (Token.STRING, Token.NUMBER, Token.BOOLEAN) if contract.kind in ("primitive", "enum") else ()
