"""JSON's serializer."""

from __future__ import annotations

import functools

from shapeshift import authoring
from shapeshift.json.reading import JsonDecoder
from shapeshift.json.writing import JsonEncoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Unpack


class JsonSerializer(authoring.Serializer):
    """RFC 8259, in UTF-8. It takes the options of every serializer, and these.

    indent: spaces for each level, or the white space itself. None writes compact JSON.
    allow_nan: write and read NaN, Infinity and -Infinity, as the standard library does.
    nan_as_null: write null for those, and for NaT and pd.NA. Where a float is declared, null is read as NaN.
    allow_comments: read // and /* */ comments.
    allow_trailing_commas: read a comma after the last entry.
    """

    __module__ = "shapeshift.json"

    format_name = "json"
    is_text = True
    preserves_references = True
    document_separator = b"\n"
    streams_within_values = True

    indent: int | str | None
    allow_nan: bool
    nan_as_null: bool
    allow_comments: bool
    allow_trailing_commas: bool

    def __init__(
        self,
        *,
        indent: int | str | None = None,
        allow_nan: bool = False,
        nan_as_null: bool = False,
        allow_comments: bool = False,
        allow_trailing_commas: bool = False,
        **options: Unpack[authoring.SharedOptions],
    ) -> None:
        if not (
            indent is None or (type(indent) is int and indent >= 0) or (type(indent) is str and not indent.strip(" \t"))
        ):
            raise ValueError(f"indent must be None, a number of spaces, or spaces and tabs, not {indent!r}")
        self._settle(
            indent=indent,
            allow_nan=bool(allow_nan),
            nan_as_null=bool(nan_as_null),
            allow_comments=bool(allow_comments),
            allow_trailing_commas=bool(allow_trailing_commas),
        )
        super().__init__(**options)

    def create_decoder(self) -> JsonDecoder:
        cls = JsonDecoder
        if self.references is not authoring.References.OFF:
            from shapeshift.json.references import ReferringDecoder as cls
        decoder = cls(self.allow_comments, self.allow_trailing_commas, self.allow_nan)
        decoder.nan_as_null = self.nan_as_null
        return decoder

    def for_documents(self) -> JsonSerializer:
        # NDJSON has one value on each line.
        return self if self.indent is None else self._variant(indent=None)

    def stream_encoding(self, head: bytes, final: bool) -> str | None:
        from json import detect_encoding

        plain = len(head) > 1 and 0 < head[0] < 0x80 and head[1]
        if not (plain or final or len(head) >= 4):
            return None
        # No encoding starts a document with a NUL character. A crash can leave those, in a file that is UTF-8.
        encoding = detect_encoding(head)
        first = head[:4].decode(encoding, "replace")[:1]
        return "utf-8" if first == "\0" or (head[:1] == b"\0" and first > "~" and b"\xfe" not in head[:4]) else encoding

    def create_scanner(self) -> authoring.Scanner:
        from shapeshift.json.scanning import JsonScanner

        return JsonScanner()

    def create_encoder(self) -> JsonEncoder:
        cls = JsonEncoder
        if self.references is not authoring.References.OFF:
            from shapeshift.json.references import ReferringEncoder as cls
        encoder = cls(self.allow_nan, None)
        encoder.nan_as_null = self.nan_as_null
        if self.indent is not None:
            from shapeshift.json import layout

            unit = b" " * self.indent if isinstance(self.indent, int) else self.indent.encode()
            encoder.indenter = functools.partial(layout.indent, unit)
        return encoder
