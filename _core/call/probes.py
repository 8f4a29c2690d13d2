"""Writing and reading a value apart from the real output, to learn something about it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import call_state
from shapeshift._core.primitives import pool
from shapeshift._core.wire import codec as coding, decoder as decoding, encoder as encoding


class Probes:
    """Spare coders of one format. Each takes part in the call of the encoder that asks, and leaves nothing in it."""

    def __init__(
        self, make_encoder: Callable[[], encoding.Encoder], make_decoder: Callable[[], decoding.Decoder]
    ) -> None:
        self.make_encoder, self.make_decoder = make_encoder, make_decoder
        self.encoders, self.decoders = pool.Pool(), pool.Pool()

    def write(self, outer: encoding.Encoder, codec: coding.Codec, value: Any) -> tuple[Any, bool]:
        """A value's document, and whether something in it will read back as another type."""
        call = call_state.of(outer)
        start = call.checkpoint()
        probe: encoding.Encoder = self.encoders.take() or self.make_encoder()
        try:
            probe.begin()
            probe.inherit(outer)
            probe.conversions = 0
            codec.write(probe, value)
            written = (probe.finish(), probe.conversions != 0)
        finally:
            probe.end()
            self.encoders.keep(probe)
            call.roll_back(start)
        return written

    def try_write(self, outer: encoding.Encoder, codec: coding.Codec, value: Any) -> bytes:
        """The document as bytes, to compare. They are empty for a value that is refused."""
        try:
            return comparable(self.write(outer, codec, value)[0])
        except errors.LimitError:
            raise
        except errors.SerializationError:
            return b""

    def read(self, outer: encoding.Encoder, data: Any, read: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """What a function gives for a decoder on such a document, and for any other arguments."""
        call = call_state.of(outer)
        start = call.checkpoint()
        probe: decoding.Decoder = self.decoders.take() or self.make_decoder()
        try:
            probe.begin(data)
            probe.inherit(outer)
            found = read(probe, *arguments)
        finally:
            probe.end()
            self.decoders.keep(probe)
            call.roll_back(start)
        return found


def comparable(data: Any) -> bytes:
    """A document as bytes. In plain data, 1 would equal True."""
    return data if type(data) is bytes else ascii(data).encode()
