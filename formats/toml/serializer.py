"""TOML's serializer."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.toml.reading import TomlDecoder, line_of
from shapeshift.toml.writing import TomlEncoder


class TomlSerializer(authoring.Serializer):
    """It reads TOML 1.1 and writes 1.0, with the extra `toml`. It takes the options of every serializer."""

    __module__ = "shapeshift.toml"

    format_name = "toml"
    is_text = True
    has_null = False
    document_separator = None
    # In a file that someone typed, an unknown member is a typing mistake.
    default_unknown = "error"

    def create_decoder(self) -> TomlDecoder:
        return TomlDecoder()

    def line_of(self, data: bytes, steps: tuple[str | int, ...]) -> int | None:
        return line_of(data, steps)

    def create_encoder(self) -> TomlEncoder:
        return TomlEncoder()
