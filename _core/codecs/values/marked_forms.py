"""Values as text that says more, or travels better, than their usual form: `AsString` and `Zoned`."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime, timezone
from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.codecs import adapters
from shapeshift._core.codecs.values import coercion
from shapeshift._core.codecs.values.scalars import exact_float, plain_instance, plain_scalar
from shapeshift._core.primitives import dates
from shapeshift._core.primitives.numbers import shortest_single
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, iso, text_formats, zones

_ZONE_IN = zones.zone_in
_NON_FINITE = ("nan", "inf", "-inf")


class NumberTextCodec(codec.Codec):
    """A number of class `cls` as a string. `inner` is its usual codec, and `fit` holds it to that one's width."""

    def __init__(self, inner: codec.Codec, cls: type, fit: Callable[[Any], Any] | None) -> None:
        super().__init__(inner.label, parts=())
        self.inner = inner
        self.cls = cls
        self.fit = fit

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.cls is int and decoder.try_read_span():
            number = decoder.span_as_int()
            return self._checked(
                coercion.text_as(decoder, decoder.span_text(), tokens.Kind.INT) if number is None else number
            )
        is_text = decoder.next_token() == tokens.Token.STRING
        if not is_text and not decoder.allows_lenient():
            raise decoder.mismatch(f"{self.label} as a string")
        if not is_text or (self.cls is not int and self.cls is not float):
            return self.inner.read(decoder)
        return self._checked(coercion.read_text_as(decoder, tokens.Kind.INT if self.cls is int else tokens.Kind.FLOAT))

    def _checked(self, number: Any) -> Any:
        if type(number) is str:
            if self.cls is int or number not in _NON_FINITE:
                raise coercion.not_one(self.label)
            number = float(number)
        return number if self.fit is None else self.fit(number)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if self.cls is int and self.fit is None and encoder.load_integer(value):
            return encoder.write_loaded_int_as_string()
        number = value
        if type(value) is not self.cls:
            encoder.conversions += 1
            is_scalar = self.cls is int or self.cls is float
            number = plain_scalar(value) if is_scalar else plain_instance(encoder, value, self.cls)
            number = exact_float(number) if type(number) is int and self.cls is float else number
            if type(number) is not self.cls:
                raise messages.wrong_type(self.label, value)
        if self.fit is not None:
            number = self.fit(number)
            number = shortest_single(number) if self.cls is float else number
        if self.cls is not int:
            return encoder.write_string(str(number))
        if not encoder.load_integer(number):
            return encoder.write_string(text_formats.integer_digits(number).decode())
        return encoder.write_loaded_int_as_string()


def _with_zone(text: str, suffix: str) -> str:
    """Before a zone, Z would say that the offset is not known."""
    return f"{text[:-1]}+00:00{suffix}" if text[-1] == "Z" else text + suffix


class ZonedCodec(adapters.WrapperCodec):
    """A datetime with the name of its zone. With `insists`, a zone that has no name is an error, not an offset.

    A format that `keeps` a datetime's zone by itself still reads the text.
    """

    def __init__(self, inner: codec.Codec, cls: type, insists: bool, keeps: bool) -> None:
        super().__init__(inner)
        self.scalars = 0
        self.cls = cls
        self.insists, self.keeps = insists, keeps
        # What follows a datetime, for each of the database's own zones that has been written.
        self.suffixes: dict[Any, str] = {}

    def read(self, decoder: decoding.Decoder) -> Any:
        if not decoder.has_natives and decoder.try_read_span():
            moment = dates.try_parse_span(tokens.Form.DATETIME, decoder)
            moment = dates.try_parse_zoned_span(decoder, _ZONE_IN) if moment is None else moment
            return iso.parse_datetime(decoder.span_text()) if moment is None else moment
        if decoder.strict and decoder.next_token() == tokens.Token.STRING:
            if decoder.has_natives and (moment := decoder.try_read_native(self.cls)) is not None:
                return moment
            start = decoder.mark()
            text = decoder.read_string()
            if text.endswith("]"):
                return iso.parse_datetime(text)
            decoder.rewind(start)
        return self.inner.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        zone = value.tzinfo if isinstance(value, datetime) else None
        if zone is None or type(zone) is timezone or self.keeps:
            return self.inner.write(encoder, value)
        usual: str | None = dates.try_format(tokens.Form.DATETIME, value)
        suffix: str | None = None if usual is None else self.suffixes.get(zone)
        if usual is not None and suffix is not None:
            return encoder.write_string(_with_zone(usual, suffix))
        moment = plain_instance(encoder, value, self.cls)
        text = iso.format_datetime(moment)
        name = zones.name_of(moment)
        if name is not None and usual is not None and _ZONE_IN(f"[{name}]") is zone:
            self.suffixes[zone] = f"[{name}]"
        if name is not None and (instant := zones.in_utc_if_odd(moment)) is not None:
            return encoder.write_string(f"{iso.format_datetime(instant)}[{name}]")
        if name is not None:
            return encoder.write_string(_with_zone(text, f"[{name}]"))
        if self.insists:
            raise errors.SerializationError(
                f"this {type(zone).__name__} has no name in the time zone database; use zoneinfo.ZoneInfo(name)"
            )
        return self.inner.write(encoder, value)
