"""Lines of documents, each read by itself so that a torn one cannot run into the next."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import call_state
from shapeshift._core.wire import codec, decoder as decoding


class LineRun:
    """The documents of whole lines. It stops before a lone opening bracket, a line that is too long, or a bad one.

    `taken` counts the documents and `end` the bytes of the good lines. A bad line is `line`, with its `failure`.
    """

    def __init__(self, decoder: decoding.Decoder, inner: codec.Codec, text: bytes, longest: int) -> None:
        self.decoder, self.inner, self.text, self.longest = decoder, inner, text, longest
        self.taken = self.end = 0
        self.line = b""
        self.failure: Any = None
        # The later documents of a line that has several, last first.
        self.waiting: list[Any] = []

    def __iter__(self) -> LineRun:
        return self

    def __next__(self) -> Any:
        if self.waiting:
            return self.waiting.pop()
        decoder = self.decoder
        decoder.find_stack()
        while True:
            stop: int = decoder.past_line_feed(self.text, self.end)
            if not 0 < stop - self.end <= self.longest:
                raise StopIteration
            line: bytes = self.text[self.end : stop]
            if len(line) > 1 and line[1] <= 32 and line.rstrip() in (b"[", b"{"):
                raise StopIteration
            self.line = line
            if decoder.call is not None or decoder.ends is not None:
                call_state.forget_input(decoder)
            decoder.looked_over = 0
            decoder.attach(line)
            try:
                if decoder.next_token() == tokens.Token.END_DOCUMENT:
                    self.end = stop
                    continue
                first = self.inner.read(decoder) if len(line) < tokens.Batch.SMALL else self.inner.read_paused(decoder)
                while decoder.next_token() != tokens.Token.END_DOCUMENT:
                    self.waiting.append(self.inner.read_paused(decoder))
            except errors.ShapeShiftError as error:
                self.failure, self.waiting = error, []
                raise StopIteration from None
            if self.waiting:
                self.waiting.reverse()
            self.end, self.taken = stop, self.taken + 1 + len(self.waiting)
            return first
