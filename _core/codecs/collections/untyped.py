"""`Any`, which reads as plain data."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.codecs.collections import maps, sequences
from shapeshift._core.codecs.values.scalars import plain_instance
from shapeshift._core.primitives import pool
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding
from shapeshift._core.wire.text_formats import number_from_digits

_DIGITS_OF_LARGEST_FLOAT = 309


class AnyCodec(codec.Codec):
    """A value of no declared type. `find_codec` is given the cache to keep its answer in."""

    def __init__(self, find_codec: Callable[[dict[type, codec.Codec], type], codec.Codec]) -> None:
        super().__init__("a value", tokens.Kind.ANY, tokens.Kind.SCALAR)
        self.find_codec = find_codec
        self.by_class: dict[type, codec.Codec] = {}
        self.last = pool.LastAnswer()
        self.lists = sequences.ListCodec(self)
        self.dicts = maps.DictCodec(self)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        found: codec.Codec = self.last.to(type(value))
        if found is None or type(value) is dict:
            if type(value) is list:  # type: ignore[comparison-overlap]
                return self.lists.write(encoder, value)
            if type(value) is dict and encoder.has_text_keys(value):
                return self.dicts.write(encoder, value)
            if encoder.try_write_scalar(value, tokens.Kind.SCALAR):
                return 0
            found = self.by_class.get(type(value)) or self.find_codec(self.by_class, type(value))
            self.last.note(type(value), found)
        encoder.check_stack()
        encoder.conversions += type(value) is not dict
        return found.write(encoder, value)


class ByClassCodec(AnyCodec):
    """The same, where lists and dicts too have codecs of their own."""

    def __init__(self, find_codec: Callable[[dict[type, codec.Codec], type], codec.Codec]) -> None:
        super().__init__(find_codec)
        self.kinds = 0

    def read(self, decoder: decoding.Decoder) -> Any:
        return decoder.read_plain(tokens.Kind.ANY)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not list and type(value) is not dict:
            return AnyCodec.write(self, encoder, value)
        found: codec.Codec = self.by_class.get(type(value)) or self.find_codec(self.by_class, type(value))
        return found.write(encoder, value)


class WaryCodec(AnyCodec):
    """The same, where a dict has a codec of its own unless all its keys are str, and none starts with `prefix`."""

    def __init__(self, find_codec: Callable[[dict[type, codec.Codec], type], codec.Codec], prefix: str) -> None:
        super().__init__(find_codec)
        self.kinds, self.prefix = 0, prefix

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not dict:
            return AnyCodec.write(self, encoder, value)
        entries: dict[Any, Any] = value
        for key in entries:
            name: str | None = key if type(key) is str else None
            if name is None or name.startswith(self.prefix):
                found: codec.Codec = self.by_class.get(dict) or self.find_codec(self.by_class, dict)
                return found.write(encoder, value)
        return self.dicts.write(encoder, value)


class UndeclaredDecimalCodec(codec.Codec):
    """A Decimal that will be read as plain data, so it must be a number, and in text one that can be read."""

    def __init__(self, cls: type, is_text: bool) -> None:
        super().__init__("Decimal")
        self.cls = cls
        self.is_text = is_text

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        number = plain_instance(encoder, value, self.cls)
        if number.is_finite() and number.adjusted() >= _DIGITS_OF_LARGEST_FLOAT - 1:
            digits = str(number)
            if digits.lstrip("-").isdigit():
                number_from_digits(digits)
            elif self.is_text and float(number) * 0 != 0:
                raise errors.SerializationError("the number is too large for float; declare it as Decimal")
        return encoder.write_decimal_number(number)
