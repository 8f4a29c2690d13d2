"""numpy's datetime64 as a key, which is ISO text where as a value it is a map."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.codecs import adapters
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding


class TimeKeyCodec(adapters.WrapperCodec):
    """Around the codec of `Any`, or of `cls` where that is declared. Format version 2 wrote such a key as a map."""

    def __init__(self, inner: codec.Codec, cls: Any) -> None:
        super().__init__(inner)
        self.cls = cls

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.cls is None or decoder.next_token() != tokens.Token.STRING:
            return self.inner.read(decoder)
        text = decoder.read_string()
        try:
            moment = self.cls(text)
        except ValueError:
            moment = None
        # numpy also takes words such as "now", and wraps a year that is out of range.
        if moment is None or str(moment) != text:
            raise errors.SerializationError("expected datetime64, found a string that is not one", code="type")
        return moment

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if encoder.try_write_scalar(value, self.scalars):
            return 0
        if type(value).__name__ == "datetime64" and type(value).__module__ == "numpy":
            encoder.conversions += self.cls is None
            return encoder.write_string(str(value))
        if self.cls is not None:
            raise messages.wrong_type("datetime64", value)
        return self.inner.write(encoder, value)
