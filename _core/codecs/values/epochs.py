"""Datetimes and durations as numbers."""

from __future__ import annotations

from datetime import UTC, datetime, time, timedelta
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.codecs import adapters
from shapeshift._core.codecs.values import coercion
from shapeshift._core.codecs.values.scalars import plain_instance
from shapeshift._core.primitives import dates
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, iso

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_EARLIEST, _LATEST = [(end.replace(tzinfo=UTC) - _EPOCH) // _MICROSECOND for end in (datetime.min, datetime.max)]
# The year 2286. A count of milliseconds has been above this since April 1970.
_MOST_SECONDS = 10**10


def _microseconds(number: Any, per_unit: int) -> Any:
    if type(number) is int:
        return number * per_unit
    if number - number != 0:
        raise errors.SerializationError("a time must be a finite number")
    # The whole part is taken first, so that the fraction keeps all of its precision.
    return int(number) * per_unit + round((number - int(number)) * per_unit)


def _datetime_at(microseconds: Any) -> Any:
    moment = iso.datetime_at(microseconds) if _EARLIEST <= microseconds <= _LATEST else None
    if moment is None:
        raise errors.SerializationError("the number is outside the years of datetime; is its unit a smaller one?")
    return moment


class EpochCodec(codec.Codec):
    """A datetime as a whole number of units, each of `per_unit` microseconds."""

    def __init__(self, cls: Any, per_unit: int, coerces: bool) -> None:
        super().__init__("datetime", parts=())
        self.cls = cls
        self.per_unit = per_unit
        self.coerces = coerces

    def read(self, decoder: decoding.Decoder) -> Any:
        kinds = tokens.Kind.NUMERIC
        if decoder.try_load_int():
            quick = dates.try_datetime_from(decoder.loaded_int, self.per_unit)
            return _datetime_at(_microseconds(decoder.loaded_int, self.per_unit)) if quick is None else quick
        number = coercion.read_scalar(decoder, kinds) if self.coerces else decoder.read_plain(kinds)
        if (quick := dates.try_datetime_at(number, self.per_unit)) is not None:
            return quick
        if type(number) is not int and not decoder.allows_lenient():
            raise errors.SerializationError("expected a whole number for a datetime", code="type")
        return _datetime_at(_microseconds(number, self.per_unit))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if dates.try_load_count(encoder, value, self.per_unit):
            return encoder.write_loaded_int()
        moment = value if type(value) is self.cls else plain_instance(encoder, value, self.cls)
        elapsed = iso.utc_microseconds(moment)
        if elapsed is None:
            if moment.tzinfo is None:
                raise errors.SerializationError(
                    "a naive datetime is no instant, so Epoch cannot write it; give it a zone"
                )
            elapsed = (moment - _EPOCH) // _MICROSECOND
            _datetime_at(elapsed)
            encoder.conversions += 1
        microseconds = elapsed
        encoder.conversions += microseconds % self.per_unit != 0
        return encoder.write_int(microseconds // self.per_unit)


class SecondsCodec(adapters.WrapperCodec):
    """With `coerce` on: a datetime or a timedelta in its usual form, or else as seconds."""

    def __init__(self, inner: codec.Codec, is_datetime: bool) -> None:
        super().__init__(inner)
        self.scalars = 0
        self.is_datetime = is_datetime

    def read(self, decoder: decoding.Decoder) -> Any:
        start = decoder.mark()
        try:
            return self.inner.read(decoder)
        except errors.LimitError:
            raise
        except errors.SerializationError:
            decoder.rewind(start)
            token = decoder.next_token()
            if token != tokens.Token.NUMBER and token != tokens.Token.STRING:
                raise
            number = decoder.read_any()
            is_spelled = type(number) is str and coercion.is_number(number)
            is_day = self.is_datetime and type(number) is str and len(number) == 10 and number[4::3] == "--"
            if not (is_spelled or is_day or token == tokens.Token.NUMBER) or not decoder.allows_lenient():
                raise
            if is_day:
                return datetime.combine(iso.parse_date(number), time())
        if is_spelled and self.is_datetime and len(number) == 8 and number.isdigit():
            raise errors.SerializationError(
                "eight digits could be a date or a number of seconds; write a date as 2024-03-01, or use Epoch"
            )
        if is_spelled:
            number = decoder.convert_number(number.removeprefix("+"), tokens.Kind.NUMERIC)
        microseconds = _microseconds(number if type(number) is int else float(number), 10**6)
        if not self.is_datetime:
            try:
                return microseconds * _MICROSECOND
            except OverflowError:
                raise errors.SerializationError("the number is too large for a timedelta") from None
        if abs(number) >= _MOST_SECONDS:
            raise errors.SerializationError(
                'the number is too large for seconds since 1970; for milliseconds, mark the datetime with Epoch("ms")'
            )
        return _datetime_at(microseconds)
