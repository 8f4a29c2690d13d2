"""In saved state, for a format that has no NaN or infinity: such a float as `{"$t": "float", "$v": "nan"}`."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved

TAG = "float"
_WORDS = ("nan", "inf", "-inf")


class SpelledFloatCodec(codec.Codec):
    """The value of such a map."""

    def read(self, decoder: decoding.Decoder) -> Any:
        text = decoder.read_string()
        if text not in _WORDS:
            raise errors.SerializationError("expected nan, inf or -inf, found another string")
        return float(text)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return encoder.write_string(repr(value))


class NonFiniteCodec(codec.Codec):
    """Around a codec that takes any float. One that `reads_tags` reads the map itself."""

    def __init__(self, inner: codec.Codec, reads_tags: bool) -> None:
        super().__init__(inner.label, 0, inner.scalars & ~tokens.Kind.FLOAT)
        self.inner, self.reads_tags, self.contract = inner, reads_tags, inner.contract
        self.spelled = SpelledFloatCodec(TAG)

    def read(self, decoder: decoding.Decoder) -> Any:
        token = tokens.Token.NULL if self.reads_tags else decoder.next_token()
        if token == tokens.Token.STRING and self.inner.scalars == tokens.Kind.FLOAT:
            # A union has read the tag.
            start = decoder.mark()
            text = decoder.read_string()
            if text in _WORDS:
                return float(text)
            decoder.rewind(start)
        if token != tokens.Token.START_MAP:
            return self.inner.read(decoder)
        start = decoder.mark()
        has_key = decoder.try_read_start_map() and not decoder.try_read_end_map()
        if not (has_key and decoder.pass_key() == reserved.WRAPPED_TYPE and decoder.read_any() == TAG):
            decoder.rewind(start)
            return self.inner.read(decoder)
        if decoder.try_read_end_map() or decoder.pass_key() != reserved.WRAPPED_VALUE:
            raise errors.SerializationError("$t needs $v after it")
        value = self.spelled.read(decoder)
        decoder.read_end_map()
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        number: float = value if type(value) is float else 0.0
        if number - number == 0:
            return self.inner.write(encoder, value)
        encoder.write_start_map(2)
        encoder.write_name(reserved.WRAPPED_TYPE)
        encoder.write_string(TAG)
        encoder.write_name(reserved.WRAPPED_VALUE)
        self.spelled.write(encoder, value)
        return encoder.write_end_map()
