"""TOML's serializer."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.toml.reading import TomlDecoder
from shapeshift.toml.writing import TomlEncoder


class TomlSerializer(authoring.Serializer):
    """TOML, as `tomllib` reads it. It takes the options of every serializer. Writing needs the extra `toml`."""

    __module__ = "shapeshift.toml"

    format_name = "toml"
    is_text = True
    has_null = False
    document_separator = None
    # In a file that someone typed, an unknown member is a typing mistake.
    default_unknown = "error"

    def create_decoder(self) -> TomlDecoder:
        return TomlDecoder()

    def create_encoder(self) -> TomlEncoder:
        return TomlEncoder()
