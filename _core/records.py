"""The per-value work of reading a stream, on as much as has arrived. What is unusual is left to the caller."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import call_state
from shapeshift._core.wire import codec as coding, decoder as decoding, navigation

# Nothing has moved: the next thing is an end, or is cut short, or is faulty.
UNSETTLED: Any = object()
_UNSETTLED = UNSETTLED
# What a generator of steps yields when it needs input.
MORE: Any = object()


class RecordReader:
    """Steps a decoder through the values that are wholly within its input, and no larger than `largest`."""

    def __init__(self, decoder: decoding.Decoder, largest: int, has_everything: bool) -> None:
        self.decoder = decoder
        self.largest = largest
        self.has_everything = has_everything
        self.before, self.start = navigation.Bookmark(decoder), navigation.Bookmark(decoder)
        self.codec: coding.Codec | None = None
        # The mark at the start of a value that has failed, and how many children `pass_children` has passed.
        self.begun: Any = None
        self.passed = 0
        # The bytes of the last value, which say how many the next is likely to need.
        self.last_size = 0

    def read_next(self, codec: coding.Codec) -> Any:
        """The next record, or UNSETTLED."""
        decoder = self.decoder
        if codec is not self.codec:
            self._adopt(codec)
        if not self.has_everything and decoder.size - decoder.position < self.last_size and self.last_size > 4096:
            return _UNSETTLED
        decoder.find_stack()
        self.before.put(decoder)
        is_whole, size, value = False, 0, None
        try:
            token = decoder.next_token()
            if token != tokens.Token.END_VECTOR and token != tokens.Token.END_DOCUMENT:
                self.start.put(decoder)
                if self.can_try:
                    value = self.read(codec)
                elif not self.has_everything:
                    decoder.skip()
                size = decoder.position - self.start.position
                # A value that touches the end may go on, as a number's digits can.
                is_whole = (decoder.position < decoder.size or self.has_everything) and size <= self.largest
        except errors.ShapeShiftError:
            pass
        if not is_whole:
            self.before.go_back(decoder)
            return _UNSETTLED
        self.last_size = size
        if self.can_try:
            return value
        self.start.go_back(decoder)
        try:
            return self.read(codec)
        except errors.ShapeShiftError:
            self.begun = self.start.as_mark()
            raise

    def _adopt(self, codec: coding.Codec) -> None:
        # If reading runs no user code, it can be tried and taken back.
        self.codec, self.can_try = codec, codec.reads_without_code()

    def begin_run(self, codec: coding.Codec) -> RecordReader:
        """Gives itself, for `drive` to take values from. `taken` counts them, and `failure` may have ended them."""
        if codec is not self.codec:
            self._adopt(codec)
        self.taken = 0
        self.failure: Exception | None = None
        return self

    def take(self) -> Any:
        """The next value of a run, or UNSETTLED."""
        try:
            value = self.read_next(self.codec)  # type: ignore[arg-type]
        except Exception as error:
            self.failure = error
            return _UNSETTLED
        self.taken += value is not _UNSETTLED
        return value

    def read(self, codec: coding.Codec) -> Any:
        """The next value, which is known to be whole."""
        decoder = self.decoder
        decoder.find_stack()
        # With references on, a definition is known by its place in the input, which is held whole.
        if (decoder.call is not None or decoder.ends is not None) and call_state.graph_of(decoder) is None:
            call_state.forget_input(decoder)
        decoder.looked_over = 0
        return codec.read(decoder) if 0 < self.last_size < tokens.Batch.SMALL else codec.read_paused(decoder)

    def settle(self, value: Any) -> Any:
        """Follows each record that has been read or passed. Gives what stands for it."""
        return value

    def steps_to(self, number: int) -> tuple[Any, ...]:
        """The way to the present record, which has this number, from the container of them all."""
        return (number - 1,)

    def pass_children(self, is_map: bool, step: Any) -> bool:
        """Skips children of the open container. True once it has read a key that is the step."""
        decoder = self.decoder
        decoder.find_stack()
        while is_map or self.passed != step:
            self.before.put(decoder)
            try:
                token = decoder.next_token()
                if token == tokens.Token.END_MAP or token == tokens.Token.END_VECTOR:
                    self.before.go_back(decoder)
                    break
                found = is_map and navigation.try_read_key(decoder, step)
                if not found:
                    decoder.skip()
            except errors.ShapeShiftError:
                self.before.go_back(decoder)
                break
            if decoder.position >= decoder.size:
                self.before.go_back(decoder)
                break
            if found:
                return True
            self.passed += 1
        return False


def _take(value: Any) -> Any:
    records: RecordReader = value
    return records.take()


def drive(steps: Generator[Any, None, None], fetch: Callable[[], None]) -> Iterator[Any]:
    """The values of a generator, and of the runs that it yields. It is given input whenever it asks."""
    try:
        for value in steps:
            if value is MORE:
                fetch()
            elif not isinstance(value, RecordReader):
                yield value
            else:
                while (record := _take(value)) is not _UNSETTLED:
                    yield record
                    record = None
    finally:
        steps.close()
