"""Dates, times, UUIDs and Decimals, which are text unless a format has a form of its own for them."""

from __future__ import annotations

from typing import Any

from shapeshift._core import tokens
from shapeshift._core.codecs.scalars import plain_instance
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec, iso
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding


class TextValueCodec(codec.Codec):
    """Instances of one class, as strings."""

    def __init__(self, cls: type) -> None:
        super().__init__(cls.__name__)
        self.cls = cls

    def read(self, decoder: decoding.Decoder) -> Any:
        if decoder.next_token() != tokens.Token.STRING and not decoder.may_read_as(tokens.Token.STRING):
            raise decoder.mismatch(self.label)
        return self.parse(decoder, decoder.read_plain(tokens.Kind.STR))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        plain = value if type(value) is self.cls else plain_instance(encoder, value, self.cls)
        return encoder.write_string(self.format(plain))

    def parse(self, decoder: decoding.Decoder, text: str) -> Any:
        """The value that a text spells."""
        raise NotImplementedError

    def format(self, value: Any) -> Any:
        """The text of a value."""
        raise NotImplementedError


class DatetimeCodec(TextValueCodec):
    def parse(self, decoder: decoding.Decoder, text: str) -> Any:
        return iso.parse_datetime(text)

    def format(self, value: Any) -> Any:
        return iso.format_datetime(value)


class DateCodec(TextValueCodec):
    def parse(self, decoder: decoding.Decoder, text: str) -> Any:
        return iso.parse_date(text)

    def format(self, value: Any) -> Any:
        return iso.format_date(value)


class TimeCodec(TextValueCodec):
    def parse(self, decoder: decoding.Decoder, text: str) -> Any:
        return iso.parse_time(text, decoder)

    def format(self, value: Any) -> Any:
        return iso.format_datetime(value)


class TimedeltaCodec(TextValueCodec):
    def parse(self, decoder: decoding.Decoder, text: str) -> Any:
        return iso.parse_timedelta(text, decoder)

    def format(self, value: Any) -> Any:
        return iso.format_timedelta(value)


class UuidCodec(TextValueCodec):
    """Fills a UUID's two slots, as unpickling one does."""

    def __init__(self, cls: type) -> None:
        super().__init__(cls)
        self.unknown_safety = cls(int=0).is_safe
        slots = ("int", "is_safe")
        self.table = members.MemberTable(cls, slots, slots, (None, None), (self, self))

    def parse(self, decoder: decoding.Decoder, text: str) -> Any:
        decoder.push(iso.parse_uuid(text))
        decoder.push(self.unknown_safety)
        return self.table.instantiate(decoder, decoder.top - 2)

    def format(self, value: Any) -> Any:
        return iso.format_uuid(self.table.get(0, value))


class DecimalCodec(TextValueCodec):
    """The format decides how: most have a number that keeps the digits."""

    def __init__(self, cls: type) -> None:
        from shapeshift._core import decimals

        super().__init__(cls)
        self.parse_digits = decimals.parse_decimal
        self.strict = decimals.STRICT

    def read(self, decoder: decoding.Decoder) -> Any:
        digits = decoder.read_digits()
        for character in digits:
            if not ("0" <= character <= "9" or character in "-.E"):
                return self.parse_digits(digits)
        try:
            return self.cls(digits, self.strict)
        except ArithmeticError:
            return self.parse_digits(digits)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        plain = value if type(value) is self.cls else plain_instance(encoder, value, self.cls)
        return encoder.write_digits(str(plain))
