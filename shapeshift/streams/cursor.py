"""A decoder in a stream. Nothing here does I/O: a generator yields MORE, and its driver feeds the window."""

from collections.abc import Callable, Generator
from functools import cached_property
from typing import Any, TypeVar

from shapeshift._core.call import call_state
from shapeshift._core.errors import DecoderError, LimitError, SerializationError, ShapeShiftError
from shapeshift._core.matching import MatchReader
from shapeshift._core.records import MORE, RecordReader
from shapeshift._core.tokens import Token
from shapeshift._core.wire import navigation
from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.scanner import Scanner
from shapeshift._format_base import Format
from shapeshift.files.chunks import CHUNK
from shapeshift.streams.window import Window

T = TypeVar("T")
Steps = Generator[Any, None, T]

ENDS = (Token.END_MAP, Token.END_VECTOR)
STARTS = (Token.START_MAP, Token.START_VECTOR)
# A fault this near the end of the input may only be a word or a character that is cut short.
_LONGEST_WORD = 12
# In a binary format, a scalar that is being skipped is held for the decoder up to this size.
_LARGEST_CHECKED = 1 << 22
# A container that is being skipped is opened only if it has more than a header.
_LONGEST_HEADER = 16
_FIRST_CHECK_SIZE = 1 << 18


class Cursor:
    """Waits for tokens and values to arrive whole, so that the ordinary decoder can read them."""

    def __init__(self, serializer: Format, decoder: Decoder, window: Window, largest: int) -> None:
        self.serializer = serializer
        self.decoder = decoder
        self.window = window
        self.largest = largest
        # What is only passed may always fill a chunk, or the verdict would depend on where chunks end.
        self.largest_passed = max(largest, CHUNK)
        self.records = RecordReader(decoder, largest, window.is_callers)

    @cached_property
    def scanner(self) -> Scanner:
        """The format's scanner, which input that is all there never needs."""
        return self.serializer.create_scanner()

    def slide(self, stand_in: bytes = b"") -> None:
        """Moves the window on to the decoder's position, and takes in what has arrived."""
        self.window.consumed = self.decoder.position
        self.window.slide(self.serializer.is_text, stand_in)
        self.decoder.replace_input(self.window.data)
        self.decoder.origin = self.window.offset
        call_state.forget_input(self.decoder)

    def _is_final(self) -> bool:
        return self.window.ended and not self.window.waiting

    def _may_be_short(self, error: ShapeShiftError) -> bool:
        return (
            isinstance(error, DecoderError)
            and not self._is_final()
            and (error.is_cut_short or error.offset + _LONGEST_WORD >= self.decoder.size)
        )

    def _too_large(self) -> LimitError:
        return LimitError(f"the value takes more bytes than max_buffered_size={self.largest}")

    def check_size(self, size: int) -> None:
        """Enforces `max_buffered_size`."""
        if size > self.largest:
            raise self._too_large()

    def more(self, stand_in: bytes = b"") -> Steps[None]:
        """Waits for any more input, or for its end."""
        while not self.window.waiting and not self.window.ended:
            yield MORE
        self.slide(stand_in)

    def read_ahead(self) -> Steps[bool]:
        """From a source that never waits, takes in enough for another record like the last. False if there is none."""
        window = self.window
        lacking = self.records.last_size * 5 // 4 - (self.decoder.size - self.decoder.position)
        if not window.is_at_hand or window.ended or lacking <= 0:
            return False
        while sum(map(len, window.waiting)) < lacking and not window.ended:
            yield MORE
        self.slide()
        return True

    def attempt(self, read: Callable[[], T], settled: Callable[[T], bool] = lambda _: True) -> Steps[T]:
        """Runs a read of one token, again with more input if that was too short. Filler is read only once."""
        decoder = self.decoder
        while True:
            before = decoder.mark()
            decoder.partial = True
            try:
                found = read()
                if self._is_final() or settled(found):
                    return found
            except ShapeShiftError as error:
                if not self._may_be_short(error):
                    raise
            finally:
                decoder.partial = False
            decoder.rewind(before)
            stand_in = self.scanner.abridge(decoder)
            if decoder.size - decoder.position > self.largest_passed:
                raise self._too_large()
            yield from self.more(stand_in)

    def token(self) -> Steps[Token]:
        """The next token. END_DOCUMENT only if the stream has ended."""
        decoder = self.decoder
        return (
            yield from self.attempt(
                decoder.next_token,
                lambda token: token in ENDS or (token != Token.END_DOCUMENT and decoder.position < decoder.size),
            )
        )

    def _extent(self) -> int | None:
        """The size of the next name or value. 0 if it is faulty, and None if more input must tell."""
        decoder = self.decoder
        before = decoder.mark()
        try:
            decoder.skip_key() if decoder.next_token() == Token.PROPERTY_NAME else decoder.skip()
            is_whole = decoder.position < decoder.size or self._is_final()
            return decoder.position - decoder.position_of(before) if is_whole else None
        except ShapeShiftError as error:
            return None if self._may_be_short(error) else 0
        finally:
            decoder.rewind(before)

    def whole(self, largest: int | None = None) -> Steps[None]:
        """After `token`: waits until the name or value has arrived, or is known to be faulty."""
        if not (yield from self.arrives(self.largest if largest is None else largest)):
            raise self._too_large()

    def arrives(self, largest: int) -> Steps[bool]:
        """`whole`, giving False as soon as the name or value has more bytes than this."""
        decoder, window = self.decoder, self.window
        if self._is_final() and largest >= decoder.size:
            return True
        if (extent := self._extent()) is not None:
            return extent <= largest
        scanner = self.scanner
        scanner.reset(decoder)
        # `piece` is what the scanner is given. It is followed by the waiting chunks from `fed` on.
        piece, start, fed = window.data, decoder.position, 0
        size, next_check = -start, max(_FIRST_CHECK_SIZE, 2 * self.records.last_size)
        while True:
            final = window.ended and fed == len(window.waiting)
            end = scanner.find_end(piece, start, final)
            if end >= 0 or final:
                self.slide()
                return size + end <= largest
            size += scanner.resume_at
            rest, start = bytes(piece[scanner.resume_at :]), 0
            if size + len(rest) > largest:
                return False
            # A scanner does not see every fault. Looking for one at growing sizes keeps the work linear.
            if size > next_check and fed == len(window.waiting):
                self.slide()
                if (extent := self._extent()) is not None:
                    return extent <= largest
                fed, next_check = 0, 4 * size
            while fed == len(window.waiting) and not window.ended:
                yield MORE
            piece = b"".join([rest, *window.waiting[fed:]])
            fed = len(window.waiting)

    def skip_scalar(self, token: Token) -> Steps[None]:
        """After `token`: passes a value of any size, and holds little of it."""
        decoder = self.decoder
        if self.serializer.is_text:
            yield from self.attempt(decoder.skip, lambda _: token == Token.STRING or decoder.position < decoder.size)
            return
        if (yield from self.arrives(min(self.largest_passed, _LARGEST_CHECKED))):
            decoder.skip()
            return
        scanner = self.scanner
        scanner.reset(decoder)
        while (end := scanner.find_end(self.window.data, decoder.position, self._is_final())) < 0:
            if self._is_final():
                raise decoder.cut_short("", decoder.size)
            decoder.move_to(scanner.resume_at)
            yield from self.more()
        if scanner.faulty:
            raise decoder.error("a value that is being skipped is malformed", end - 1)
        decoder.pass_value(end)

    def open(self, token: Token) -> Steps[None]:
        """Enters the container that is next."""
        decoder = self.decoder
        yield from self.attempt(decoder.read_start_map if token == Token.START_MAP else decoder.read_start_vector)

    def find_child(self, is_map: bool, step: Any) -> Steps[int | None]:
        """Skips children up to a step, and gives None. Or else closes the container, and gives their number."""
        limits = self.decoder.lift_length_limits()
        try:
            return (yield from self._find_child(is_map, step))
        finally:
            self.decoder.restore_length_limits(limits)

    def _find_child(self, is_map: bool, step: Any) -> Steps[int | None]:
        decoder, records = self.decoder, self.records
        # The containers that are open within this one, because they were too large to skip in one piece.
        inner: list[bool] = []
        passed = 0
        while True:
            in_map, wanted = (inner[-1], None) if inner else (is_map, step)
            records.passed = passed
            if records.pass_children(in_map, wanted):
                return None
            passed = passed if inner else records.passed
            token = yield from self.token()
            if token in ENDS:
                decoder.read_end_map() if in_map else decoder.read_end_vector()
                if not inner:
                    return passed
                inner.pop()
                continue
            if in_map:
                yield from self.whole(self.largest_passed)
                if navigation.try_read_key(decoder, wanted):
                    return None
                token = yield from self.token()
            elif passed == wanted and token != Token.END_DOCUMENT:
                return None
            passed += not inner
            if token not in STARTS:
                yield from self.skip_scalar(token)
            elif (yield from self.arrives(_LONGEST_HEADER)):
                decoder.skip()
            else:
                yield from self.open(token)
                inner.append(token == Token.START_MAP)

    def skip_value(self) -> Steps[None]:
        """Passes the next value, of any size."""
        token = yield from self.token()
        if token not in STARTS:
            yield from self.skip_scalar(token)
        else:
            yield from self.open(token)
            yield from self.find_child(token == Token.START_MAP, None)

    def reach_record(self, are_documents: bool) -> Steps[bool]:
        """Waits for the first token of the next record. False if there are no more."""
        records = self.records
        if not isinstance(records, MatchReader):
            return (yield from self.token()) != (Token.END_DOCUMENT if are_documents else Token.END_VECTOR)
        while not records.advance() and not records.is_over:
            limits = self.decoder.lift_length_limits()
            try:
                yield from self._move(records)
            finally:
                self.decoder.restore_length_limits(limits)
        if not records.is_over:
            yield from self.token()
        return not records.is_over

    def _move(self, matches: MatchReader) -> Steps[None]:
        """Makes a move that needs more input, or that finds a fault."""
        token = yield from self.token()
        if not matches.is_at_value:
            if token not in ENDS and matches.is_in_map():
                yield from self.whole(self.largest_passed)
            matches.move(False)
        elif matches.is_wanted and (token in STARTS or call_state.graph_of(self.decoder) is not None):
            yield from self.attempt(lambda: matches.move(False))
        elif matches.is_wanted and token == Token.BINARY and (yield from self.arrives(self.largest_passed)):
            # In some formats it is also a vector of integers.
            matches.move(False)
        else:
            yield from self.skip_value()
            matches.pass_value()

    def follow(self, steps: tuple[str | int, ...], opened: list[bool]) -> Steps[SerializationError | None]:
        """Goes to the value at a path, noting the containers that it opens. Or gives the error for a missing step."""
        for index, step in enumerate(steps):
            token = yield from self.token()
            if token in STARTS:
                yield from self.open(token)
            # In some formats binary data is also a vector of integers.
            elif token != Token.BINARY or not (yield from self.attempt(self.decoder.try_read_start_vector)):
                yield from self.skip_scalar(token)
                return navigation.missing_step(steps, index, navigation.describe_scalar(token))
            count = yield from self.find_child(token == Token.START_MAP, step)
            if count is not None:
                return navigation.missing_step(
                    steps, index, "the map" if token == Token.START_MAP else f"a vector of {count}"
                )
            opened.append(token == Token.START_MAP)
        return None
