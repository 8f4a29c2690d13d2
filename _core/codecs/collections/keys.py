"""A dict's key as text, for formats whose keys are strings. The key's own codec runs against one token."""

from __future__ import annotations

import functools
import re
from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.primitives.bounds import Bounds
from shapeshift._core.tokens import Kind, Token
from shapeshift._core.value import Number
from shapeshift._core.wire import text_formats
from shapeshift._core.wire.codec import Codec
from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.encoder import Encoder

_INTEGER = r"0|-?[1-9][0-9]*"
_FLOAT = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?|-?inf|nan"
# Compiled on first use, which most programs never reach.
_pattern = functools.cache(re.compile)


class NotScalarError(Exception):
    """A key of no declared type has turned out to be a container."""


class _NoTextError(NotScalarError, AttributeError):
    pass


class KeyEncoder(Encoder):
    """Spells the one scalar that is written to it."""

    def __init__(self, outer: Bounds) -> None:
        super().__init__()
        self.inherit(outer)
        self.text = ""

    def spell(self, codec: Codec, key: object) -> str:
        """The text of a key."""
        codec.write_to(self, key)
        return self.text

    def name_of(self, codec: Codec, key: object) -> object:
        """The same, for the path of an error: the key itself if it has no text."""
        try:
            return self.spell(codec, key)
        except errors.SerializationError:
            return key

    def write_string(self, value: str) -> int:
        self.text = value
        return 0

    def write_null(self) -> int:
        return self.write_string("null")

    def write_bool(self, value: bool) -> int:
        return self.write_string("true" if value else "false")

    def write_int(self, value: int) -> int:
        return self.write_string(text_formats.integer_digits(value).decode())

    def write_float(self, value: float) -> int:
        return self.write_string(repr(value))

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        return self.write_string(text_formats.as_base64(self, data).decode())

    def write_start_map(self, count: int) -> int:
        raise NotScalarError

    def write_start_vector(self, count: int) -> int:
        raise NotScalarError

    def __getattr__(self, name: str) -> Any:
        # A value that only one format has asks for that format's own methods.
        raise _NoTextError(name)


class KeyDecoder(Decoder):
    """Offers a key's text as the one kind of token that its type writes."""

    def __init__(self, outer: Decoder, token: Token) -> None:
        super().__init__()
        self.outer = outer
        self.begin(b"")
        self.inherit(outer)
        self.token = token
        self.text = ""

    def parse(self, codec: Codec, text: str) -> Any:
        """The key that a text spells."""
        self.text = text
        return codec.read_from(self)

    def next_token(self) -> Token:
        return self.token

    def allows_lenient(self) -> bool:
        return self.outer.allows_lenient()

    def mismatch(self, expected: str) -> Exception:
        return errors.SerializationError(
            f"expected {expected} for a key, found {messages.quote(self.text)}", code="type"
        )

    def try_read_null(self) -> bool:
        return False

    try_read_start_map = try_read_start_vector = try_read_null

    def read_string(self) -> str:
        return self.text

    # A Decimal checks its own text, which may be Infinity.
    read_digits = read_string

    def read_bool(self) -> bool:
        if self.text not in ("true", "false"):
            raise self.mismatch("bool")
        return self.text == "true"

    def read_int(self) -> Any:
        if not _pattern(_INTEGER).fullmatch(self.text):
            raise self.mismatch("int")
        return self.convert_number(self.text, Kind.INT)

    def read_float(self) -> float:
        number = self.read_dynamic_number()
        return float(number.value) if number.digits is None else self.convert_number(number.digits, Kind.FLOAT)

    def read_dynamic_number(self) -> Number:
        if not _pattern(_FLOAT).fullmatch(self.text):
            raise self.mismatch("a number")
        return Number(float(self.text)) if self.text[-1] in "fn" else text_formats.number_from_digits(self.text)

    def read_binary(self) -> bytes:
        return text_formats.read_base64(self)
