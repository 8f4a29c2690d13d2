"""The converters for types that MessagePack has an extension for. Imported when such a type is first mapped."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift import authoring
from shapeshift.msgpack import ext, markers, reading, writing


class TimestampCodec(authoring.Codec):
    """A datetime in UTC as a timestamp. Any other is left to the shared codec, as text."""

    def __init__(self, text: authoring.Codec) -> None:
        super().__init__(text.label)
        self.text = text
        self.cls = text.contract.type
        self.datetime_at = authoring.datetime_at
        self.utc_microseconds = authoring.utc_microseconds

    def children(self) -> tuple[authoring.Codec, ...]:
        return (self.text,)

    def read(self, decoder: Any) -> Any:
        if not isinstance(decoder, reading.MsgPackDecoder):
            return self.text.read(decoder)
        source = decoder
        if source.peek_extension() != markers.Code.TIMESTAMP:
            return self.text.read(decoder)
        start = source.position
        source.due -= 1
        size = source.take_extension_header()
        nanoseconds = seconds = 0
        if size == 12:
            nanoseconds = source.take_unsigned(4)
            seconds = source.take_signed(8)
        elif size == 4 or size == 8:
            packed = source.take_unsigned(size)
            nanoseconds = packed >> 34
            seconds = packed - (packed >> 34 << 34)
        if nanoseconds > 999999999 or (size != 4 and size != 8 and size != 12):
            raise source.error(
                "invalid timestamp: it has 4, 8 or 12 bytes, and less than a second of nanoseconds", start
            )
        moment = None
        if -1 <= seconds >> 40 <= 0:
            moment = self.datetime_at(seconds * 1000000 + nanoseconds // 1000)
        if moment is None:
            raise authoring.SerializationError(
                "the timestamp is outside the years of datetime; declare it as Timestamp"
            )
        return moment

    def write(self, encoder: Any, value: Any) -> int:
        if not isinstance(encoder, writing.MsgPackEncoder):
            return self.text.write(encoder, value)
        if type(value) is not self.cls:
            value = authoring.plain_instance(encoder, value, self.cls)
        elapsed = self.utc_microseconds(value)
        if elapsed is None:
            return self.text.write(encoder, value)
        target = encoder
        microseconds = elapsed
        seconds = microseconds // 1000000
        nanoseconds = microseconds % 1000000 * 1000
        if seconds >> 34:
            target.put_marked(markers.EXT8, 12, 1)
            target.put_marked(0xFF, nanoseconds, 4)
            target.put_marked(seconds >> 56 & 0xFF, seconds >> 24, 4)
            target.put_marked(seconds >> 16 & 0xFF, seconds, 2)
        elif nanoseconds or seconds >> 32:
            target.put(markers.FIXEXT8)
            target.put_marked(0xFF, nanoseconds << 34 | seconds, 8)
        else:
            target.put(markers.FIXEXT4)
            target.put_marked(0xFF, seconds, 4)
        return 0


class DurationCodec(authoring.Codec):
    """A timedelta as extension 104. One that does not fit is left to the shared codec, as text."""

    def __init__(self, text: authoring.Codec) -> None:
        super().__init__(text.label)
        self.text = text
        self.cls = text.contract.type
        self.timedelta_of = authoring.timedelta_of
        self.microseconds_of = authoring.microseconds_of

    def children(self) -> tuple[authoring.Codec, ...]:
        return (self.text,)

    def read(self, decoder: Any) -> Any:
        if not isinstance(decoder, reading.MsgPackDecoder):
            return self.text.read(decoder)
        source = decoder
        if source.peek_extension() != markers.Code.DURATION:
            return self.text.read(decoder)
        start = source.position
        if source.take_extension_header() == 8:
            ticks = source.take_signed(8)
            # Cutting to microseconds is lenient, and goes toward zero as it does in text.
            is_cut = ticks % markers.TICKS_PER_MICROSECOND != 0
            if not is_cut or source.allows_lenient():
                source.due -= 1
                return self.timedelta_of(ticks // markers.TICKS_PER_MICROSECOND + (is_cut and ticks < 0))
        # The decoder has the errors.
        source.move_to(start)
        return source.read_any()

    def write(self, encoder: Any, value: Any) -> int:
        if type(value) is not self.cls:
            value = authoring.plain_instance(encoder, value, self.cls)
        if not isinstance(encoder, writing.MsgPackEncoder):
            return self.text.write(encoder, value)
        target = encoder
        microseconds = self.microseconds_of(value)
        if target.load_integer(microseconds) and -1 <= target.integer >> 59 <= 0:
            target.integer *= markers.TICKS_PER_MICROSECOND
        elif not target.load_integer(microseconds * markers.TICKS_PER_MICROSECOND):
            return self.text.write(encoder, value)
        target.put(markers.FIXEXT8)
        target.put_marked(markers.Code.DURATION, target.integer, 8)
        return 0


class ExtensionCodec(authoring.InterpretedCodec):
    """`ExtType` or `Timestamp`."""

    def __init__(self, cls: type[Any]) -> None:
        super().__init__(cls.__name__)
        self.cls = cls

    def read_value(self, decoder: Any) -> Any:
        code = decoder.peek_extension() if isinstance(decoder, reading.MsgPackDecoder) else markers.Code.NONE
        if self.cls is ext.Timestamp and code == markers.Code.TIMESTAMP:
            moment = decoder.read_any()
            return moment if type(moment) is ext.Timestamp else ext.Timestamp.from_datetime(moment)
        if self.cls is ext.Timestamp or code in (markers.Code.NONE, markers.Code.TIMESTAMP) or _is_ours(decoder, code):
            raise decoder.mismatch(self.label)
        return decoder.read_any()

    def write_value(self, encoder: Any, value: Any) -> None:
        if type(value) is not self.cls:
            raise authoring.wrong_type(self.label, value)
        if self.cls is ext.Timestamp:
            if not -(2**63) <= value.seconds < 2**63:
                raise authoring.SerializationError("the seconds of a Timestamp must fit 64 bits")
            encoder.write_extension(markers.Code.TIMESTAMP, value.to_bytes())
        elif _is_ours(encoder, value.code):
            raise authoring.SerializationError(
                f"extension codes 100 to 109 are shapeshift's own; pass own_extensions=False to use {value.code}"
            )
        else:
            encoder.write_extension(value.code, bytes(value.data))


def _is_ours(coder: Any, code: int) -> bool:
    return bool(coder.own_extensions) and markers.Code.DECIMAL <= code <= markers.Code.LAST_OF_OURS


def codec_for(cls: type, code: int | None, shared: Callable[[], authoring.Codec]) -> authoring.Codec:
    """The codec of a class, with a contract that names its extension."""
    codec: authoring.Codec
    if code is None:
        codec = ExtensionCodec(cls)
        native = {"msgpack-extension": markers.Code.TIMESTAMP if cls is ext.Timestamp else "any"}
        codec.contract = authoring.PrimitiveContract(cls, "binary", cls.__name__, native=native)
        return codec
    codec = shared()
    contract = codec.contract
    contract.native = {"msgpack-extension": code}
    if code != markers.Code.DECIMAL:
        codec = TimestampCodec(codec) if code == markers.Code.TIMESTAMP else DurationCodec(codec)
    codec.contract = contract
    return codec
