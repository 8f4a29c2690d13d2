"""The per-value work of a stream, on as much of it as has arrived. What is unusual is left to the caller."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.wire import codec as coding
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding
from shapeshift._core.wire import navigation

# Nothing has moved: the next thing is an end, or is cut short, or is faulty.
UNSETTLED: Any = object()
_UNSETTLED = UNSETTLED


class RecordReader:
    """Steps a decoder through the values that are wholly within its input, and no larger than `largest`."""

    def __init__(self, decoder: decoding.Decoder, largest: int, has_everything: bool) -> None:
        self.decoder = decoder
        self.largest = largest
        self.has_everything = has_everything
        # The mark at the start of the last value, and how many children `pass_children` has passed.
        self.begun: Any = None
        self.passed = 0

    def read_next(self, codec: coding.Codec) -> Any:
        """The next element or document, or UNSETTLED."""
        decoder = self.decoder
        decoder.find_stack()
        before = decoder.mark()
        value = _UNSETTLED
        try:
            token = decoder.next_token()
            if token != tokens.Token.END_VECTOR and token != tokens.Token.END_DOCUMENT:
                start = decoder.position
                self.begun = decoder.mark()
                # Reading plain data runs no user code, so it can be tried and taken back.
                if codec.kinds:
                    value = self.read(codec)
                elif not self.has_everything:
                    decoder.skip()
                # A value that touches the end may go on, as a number's digits can.
                if decoder.position < decoder.size and decoder.position - start <= self.largest:
                    if value is not _UNSETTLED:
                        return value
                    value = None
                else:
                    value = _UNSETTLED
        except errors.ShapeShiftError:
            value = _UNSETTLED
        decoder.rewind(before)
        return _UNSETTLED if value is _UNSETTLED else self.read(codec)

    def read(self, codec: coding.Codec) -> Any:
        """The next value, which is known to be whole."""
        decoder = self.decoder
        decoder.find_stack()
        if decoder.graph is None:
            decoder.known = None
        decoder.looked_over = 0
        return codec.read_paused(decoder)

    def pass_children(self, is_map: bool, step: Any) -> bool:
        """Skips children of the open container. True once it has read a key that is the step."""
        decoder = self.decoder
        decoder.find_stack()
        while is_map or self.passed != step:
            before = decoder.mark()
            try:
                token = decoder.next_token()
                if token == tokens.Token.END_MAP or token == tokens.Token.END_VECTOR:
                    decoder.rewind(before)
                    break
                found = is_map and navigation.try_read_key(decoder, step)
                if not found:
                    decoder.skip()
            except errors.ShapeShiftError:
                decoder.rewind(before)
                break
            if decoder.position >= decoder.size:
                decoder.rewind(before)
                break
            if found:
                return True
            self.passed += 1
        return False


def write_next(encoder: encoding.Encoder, codec: coding.Codec, value: Any) -> int:
    """Writes one value of a stream, which may have moved to another thread since the last."""
    encoder.find_stack()
    encoder.decisions = None
    return codec.write(encoder, value)
