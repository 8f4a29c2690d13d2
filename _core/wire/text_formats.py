"""What text formats have in common: lines and columns, base64, and numbers that are digits."""

from __future__ import annotations

from shapeshift._core import errors, messages
from shapeshift._core.primitives.buffers import count_line_feeds
from shapeshift._core.value import Number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift._core.wire.decoder import Decoder
    from shapeshift._core.wire.encoder import Encoder

_CHUNK = 1 << 20
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


def text_error(decoder: Decoder, reason: str, offset: int) -> errors.DecoderError:
    """A `DecoderError` with the line and the column, in characters, of a byte offset in UTF-8."""
    line = column = 1
    for start in range(3 if decoder.slice(0, 3) == b"\xef\xbb\xbf" else 0, offset, _CHUNK):
        chunk = decoder.slice(start, min(start + _CHUNK, offset))
        line, column = advance_place(line, column, chunk, len(chunk))
    return errors.DecoderError(reason, offset, line, column)


def advance_place(line: int, column: int, text: bytes, size: int) -> tuple[int, int]:
    """The line and the column after the first `size` bytes of some UTF-8."""
    last_break = text.rfind(b"\n", 0, size)
    last_line = text[last_break + 1 : size]
    width = len(last_line if last_line.isascii() else last_line.translate(None, _CONTINUATION_BYTES))
    return (line, column + width) if last_break < 0 else (line + count_line_feeds(text, size), 1 + width)


def read_base64(decoder: Decoder) -> bytes:
    """Reads a string of padded base64 as binary data."""
    import binascii

    text = decoder.read_unlimited_string()
    decoder.check_binary_length(len(text) // 4 * 3 - text[-2:].count("="))
    try:
        return binascii.a2b_base64(text, strict_mode=True)
    except ValueError:
        raise errors.SerializationError("expected bytes as base64, found a string that is not") from None


def as_base64(encoder: Encoder, data: bytes | bytearray | memoryview) -> bytes:
    """The base64 of binary data within its limit."""
    import binascii

    encoder.check_binary_length(memoryview(data).nbytes)
    return binascii.b2a_base64(data, newline=False)


def number_from_digits(digits: str) -> Number:
    """A well-formed decimal number that keeps its spelling. Past float's range, its plain value is infinite."""
    if not digits.lstrip("-").isdigit():
        return Number(float(digits), digits=digits)
    try:
        return Number(int(digits), digits=digits)
    except ValueError:
        raise messages.too_many_digits() from None


def integer_digits(number: int) -> bytes:
    """The decimal digits of an integer of any size."""
    try:
        return b"%d" % number
    except ValueError:
        raise messages.too_many_digits() from None


def within_limit(coder: Decoder | Encoder, text: str) -> str:
    """A string or a name, checked against `max_string_length`. This is for a format that is not compiled."""
    if len(text) > coder.max_string_length:
        raise messages.string_too_long(coder.max_string_length)
    return text


def as_utf8(encoder: Encoder, text: str) -> bytes:
    """The UTF-8 of a string or a name within its limit. This is for a format that is not compiled."""
    try:
        return within_limit(encoder, text).encode()
    except UnicodeEncodeError:
        raise messages.lone_surrogate(text) from None
