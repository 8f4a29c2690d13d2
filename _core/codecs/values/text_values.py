"""Dates, times, UUIDs and Decimals, which are text unless a format has a form of its own for them."""

from __future__ import annotations

from datetime import timezone
from typing import Any

from shapeshift._core import tokens
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.values.scalars import plain_instance
from shapeshift._core.primitives import dates
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, iso


class TextValueCodec(codec.Codec):
    """Instances of one class, as strings in one `Form`."""

    def __init__(self, cls: Any, form: int) -> None:
        super().__init__(cls.__name__, parts=())
        self.cls = cls
        self.form = form
        self.has_plain_keys = True

    def read(self, decoder: decoding.Decoder) -> Any:
        if decoder.try_read_span():
            value = self.read_span(decoder)
            if value is not None:
                return value
            text = decoder.span_text()
        elif decoder.has_natives and (value := decoder.try_read_native(self.cls)) is not None:
            return value
        elif decoder.next_token() == tokens.Token.STRING or decoder.may_read_as(tokens.Token.STRING):
            text = decoder.read_plain(tokens.Kind.STR)
        else:
            raise decoder.mismatch(self.label)
        return self.made_from(decoder, iso.parse(self.form, text, decoder))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not self.cls:
            value = plain_instance(encoder, value, self.cls)
        if encoder.has_natives and encoder.try_write_native(value):
            return 0
        plain = self.hashed_as(value)
        if dates.try_spell(self.form, encoder, plain):
            return encoder.write_spelling()
        return encoder.write_string(iso.spell(self.form, plain))

    def read_span(self, decoder: decoding.Decoder) -> Any:
        parsed = dates.try_parse_span(self.form, decoder)
        return None if parsed is None else self.made_from(decoder, parsed)

    def is_plain_key(self, key: Any) -> bool:
        if type(key) is not self.cls:
            return False
        # In an hour that is repeated, a time in a zone differs from the same time with its offset.
        has_zone = self.form == tokens.Form.DATETIME or self.form == tokens.Form.TIME
        return not has_zone or key.tzinfo is None or type(key.tzinfo) is timezone

    def write_key(self, encoder: encoding.Encoder, key: Any) -> int:
        if dates.try_spell(self.form, encoder, self.hashed_as(key)):
            return encoder.write_spelling_as_name()
        return encoder.write_name(iso.spell(self.form, self.hashed_as(key)))

    def made_from(self, decoder: decoding.Decoder, parsed: Any) -> Any:
        """The value for what `iso.parse` gives. `hashed_as` is the inverse."""
        return parsed


class UuidCodec(TextValueCodec):
    """Fills a UUID's two slots, as unpickling one does."""

    def __init__(self, cls: type, form: int) -> None:
        super().__init__(cls, form)
        self.unknown_safety = cls(int=0).is_safe
        self.table = member_plans.bare_table(cls, ("int", "is_safe"))

    def made_from(self, decoder: decoding.Decoder, parsed: Any) -> Any:
        decoder.push(parsed)
        decoder.push(self.unknown_safety)
        return self.table.instantiate(decoder, decoder.top - 2)

    def hashed_as(self, key: Any) -> Any:
        return self.table.get(0, key) if type(key) is self.cls else key


class SpelledCodec(codec.Codec):
    """Writes instances of one class as the text that `spell` gives."""

    def __init__(self, cls: type, spell: Any) -> None:
        super().__init__(cls.__name__)
        self.cls, self.spell = cls, spell

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return encoder.write_string(
            self.spell(value if type(value) is self.cls else plain_instance(encoder, value, self.cls))
        )


class DecimalCodec(codec.Codec):
    """The format decides how: most have a number that keeps the digits."""

    def __init__(self, cls: type) -> None:
        from shapeshift._core import decimals

        super().__init__(cls.__name__, parts=())
        self.cls = cls
        self.parse_digits = decimals.parse_decimal
        self.strict = decimals.STRICT

    def read(self, decoder: decoding.Decoder) -> Any:
        if decoder.has_natives and (number := decoder.try_read_native(self.cls)) is not None:
            return number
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
        if encoder.has_natives and encoder.try_write_native(plain):
            return 0
        return encoder.write_digits(str(plain))
