"""What stands at a path: one value, a vector's elements, a map's entries, or the matches of wildcards."""

import functools
from collections.abc import Callable
from types import GenericAlias
from typing import Any

from shapeshift._core import fragments
from shapeshift._core.call import definitions
from shapeshift._core.errors import SerializationError, ShapeShiftError
from shapeshift._core.matching import EntryReader, MatchReader
from shapeshift._core.path import Path, split_at_wildcard
from shapeshift._core.tokens import Token
from shapeshift._core.wire.codec import MUST_EXIST
from shapeshift._core.wire.decoder import Decoder
from shapeshift.files.chunks import CHUNK
from shapeshift.streams.cursor import STARTS, Cursor, Steps
from shapeshift.streams.reading import Reading, within

Way = tuple[str | int, ...]
# Yields the records of the value that a cursor has been led to, and passes that value.
Body = Callable[[Cursor, Way], Steps[None]]


class Lacking:
    """How many of the documents so far have lacked a path, and the error for the first."""

    first: SerializationError | None = None
    count = 0
    documents = 0


class Selecting(Reading):
    """A reading that goes to a path first."""

    def fragment(self, steps: Way, default: Any) -> Steps[None]:
        """Yields the one value at a path."""
        with self.cursor() as cursor:
            if self.holds_whole or self.window.is_callers:
                yield from self._hold_document(cursor)
                self.codec = fragments.FragmentCodec(self.codec, steps, default)
                value = self._read(cursor.records)
            elif (missing := (yield from cursor.follow(steps, []))) is None:
                with within(steps):
                    yield from cursor.token()
                    yield from cursor.whole()
                    value = self._read(cursor.records)
            elif default is MUST_EXIST:
                raise missing
            else:
                value = default
        yield value

    # Which documents

    def in_one_document(self, steps: Way, body: Body, to_the_end: bool) -> Steps[None]:
        """Yields the records at a path, and passes the rest of their document."""
        with self.cursor() as cursor:
            decoder = cursor.decoder
            if self.holds_whole:
                yield from self._hold_document(cursor)
                cursor = self._held(cursor)
            yield from self._in_document(cursor, steps, body, None)
            if to_the_end and not self.holds_whole:
                yield from cursor.attempt(decoder.read_end_document, lambda _: False)
            elif to_the_end:
                decoder.read_end_document()
                if not self.window.is_callers:
                    decoder.reads_several = True
                    yield from self._hold_document(Cursor(self.serializer, decoder, self.window, self.largest))
                    if self.window.consumed:
                        decoder.read_end_document()

    def in_each_document(self, steps: Way, body: Body, lacking: Lacking | None = None) -> Steps[None]:
        """The same for every document of a file. One that lacks the path is an error, unless `lacking` takes that."""
        with self.cursor(True) as outer:
            while True:
                if self.holds_whole:
                    yield from self._hold_document(outer)
                    if not self.window.is_callers and not self.window.consumed:
                        return
                cursor = self._held(outer) if self.holds_whole else outer
                while (yield from cursor.token()) != Token.END_DOCUMENT:
                    self.call.start_document()
                    yield from self._in_document(cursor, steps, body, lacking)
                if not self.holds_whole or self.window.is_callers:
                    return

    def records_anywhere(self, spread: Callable[[], None]) -> Steps[None]:
        """Yields each document, or the elements of one that is a vector. After `spread`, the codec must do that."""
        # A document that is held whole gains only by having each bad element reported by itself.
        is_worth_a_look = self.on_error is not None or not self.holds_whole
        if is_worth_a_look and (yield from self._starts_with_vector()):
            yield from self.in_each_document((), self._elements_or_itself)
        else:
            spread()
            yield from self.documents()

    def _starts_with_vector(self) -> Steps[bool]:
        self.window.may_be_damaged = self.on_error is not None
        with self.call.decoder() as decoder:
            cursor = Cursor(self.serializer, decoder, self.window, self.largest)
            decoder.reads_several = True
            try:
                self._attach(cursor)
                if self.holds_whole:
                    yield from self._hold_document(cursor)
                    return definitions.is_vector_next(decoder)
                is_vector = (yield from cursor.token()) == Token.START_VECTOR
                return is_vector and not self._has_lines(decoder)
            except ShapeShiftError:
                return False
            finally:
                self.window.consumed = 0

    def _has_lines(self, decoder: Decoder) -> bool:
        """With `on_error`: whether the first line is a document, good or bad, with another after it."""
        line, _, rest = bytes(self.window.data[decoder.position : decoder.position + CHUNK]).partition(b"\n")
        if self.on_error is None or self.serializer.document_separator != b"\n" or not rest.strip():
            return False
        try:
            self.serializer.decoder(line).skip()
        except ShapeShiftError as error:
            return not error.is_cut_short
        return True

    def _elements_or_itself(self, cursor: Cursor, steps: Way) -> Steps[None]:
        body = self.elements if definitions.is_vector_next(cursor.decoder) else self.matches(())
        yield from body(cursor, steps)

    def _in_document(self, cursor: Cursor, steps: Way, body: Body, lacking: Lacking | None) -> Steps[None]:
        decoder = cursor.decoder
        opened: list[bool] = []
        if self.holds_whole:
            root = decoder.mark()
            if self.call.graph is not None:
                # A wildcard can come to one definition by many ways, so each must be known by its place.
                definitions.skip_unwanted(decoder)
                decoder.rewind(root)
            missing = fragments.follow(decoder, steps)
        else:
            yield from cursor.token()
            self.window.sequence_start = self.window.offset + decoder.position
            missing = yield from cursor.follow(steps, opened)
        if missing is None:
            usual = cursor.records
            yield from body(cursor, steps)
            cursor.records = usual
        elif lacking is None:
            self.record = self.window.documents + 1 if decoder.reads_several else None
            raise missing
        else:
            lacking.first, lacking.count = lacking.first or missing, lacking.count + 1
        if lacking is not None:
            lacking.documents += 1
        self.record = None
        if self.holds_whole:
            decoder.rewind(root)
            decoder.skip()
        while opened:
            yield from cursor.find_child(opened.pop(), None)
        if not self.holds_whole:
            self.window.consumed, self.window.sequence_start = decoder.position, None
        self.window.documents += 1

    # Which records

    def _expect(self, cursor: Cursor, steps: Way, is_fit: Callable[[], bool], label: str) -> Steps[None]:
        """Raises unless the value at the path is the right kind of container. It stays unread."""
        decoder = cursor.decoder
        with within(steps):
            start = None if self.call.graph is None else decoder.mark()
            definitions.enter(decoder)
            if (yield from cursor.token()) not in STARTS:
                yield from cursor.whole()
            if not is_fit():
                raise decoder.mismatch(label)
            if start is not None:
                decoder.rewind(start)

    def elements(self, cursor: Cursor, steps: Way) -> Steps[None]:
        """The body for a vector."""
        definitions.enter(cursor.decoder)
        with within(steps):
            if (yield from cursor.token()) not in STARTS:
                yield from cursor.whole()
            yield from cursor.open(Token.START_VECTOR)
        yield from self._records(cursor, steps)
        self.record = None
        cursor.decoder.read_end_vector()

    def entries(self, key: Any) -> Body:
        """The body for a map whose keys have this type."""
        keys = self.serializer._keys_of(key)
        if keys is not None and keys.style == "pairs":
            self.codec = self.call.codec(GenericAlias(tuple, (key, self.declared)))
            return self.elements

        def body(cursor: Cursor, steps: Way) -> Steps[None]:
            decoder = cursor.decoder
            yield from self._expect(cursor, steps, lambda: decoder.next_token() == Token.START_MAP, "a map")
            cursor.records = EntryReader(decoder, cursor.largest, cursor.window.is_callers, keys)
            yield from self._records(cursor, steps)

        return body

    def matches(self, rest: tuple[Any, ...]) -> Body:
        """The body for the steps from the first wildcard on. With none, the one match is the value at the path."""

        def body(cursor: Cursor, steps: Way) -> Steps[None]:
            yield from self.start_matching(cursor, steps, rest)
            yield from self._records(cursor, steps)

        return body

    def start_matching(self, cursor: Cursor, steps: Way, rest: tuple[Any, ...]) -> Steps[None]:
        """Gives the cursor a reader of matches."""
        decoder = cursor.decoder

        def has_children() -> bool:
            token = decoder.next_token()
            return token in STARTS or token == Token.BINARY or decoder.may_read_as(Token.START_VECTOR)

        if rest:
            yield from self._expect(cursor, steps, has_children, "a vector or a map")
        cursor.records = MatchReader(decoder, cursor.largest, cursor.window.is_callers, rest)


# A path's steps, and what makes the body that reads there.
Selection = tuple[Way, Callable[[Selecting], Body]]


def elements_at(path: Path | str) -> Selection:
    """For `iter_sequence`."""
    return steps_of(path), lambda reading: reading.elements


def entries_at(path: Path | str, key: Any) -> Selection:
    """For `iter_entries`."""
    return steps_of(path), lambda reading: reading.entries(key)


def matches_of(pattern: Path | str) -> Selection:
    """For `iter_fragments`."""
    steps, rest = split_at_wildcard(pattern)
    return steps, lambda reading: reading.matches(rest)


@functools.lru_cache(256)
def steps_of(path: Path | str) -> tuple[str | int, ...]:
    """The steps of a path that is to be followed."""
    return Path(path).steps
