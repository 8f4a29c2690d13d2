"""Documents and other records, for any driver. Each generator yields values, and MORE when it needs input."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from shapeshift._context_call import ContextCall
from shapeshift._core.call import call_state
from shapeshift._core.errors import LimitError, SerializationError, ShapeShiftError
from shapeshift._core.line_runs import LineRun
from shapeshift._core.records import MORE, UNSETTLED, RecordReader
from shapeshift._core.tokens import Token
from shapeshift._core.wire import inputs
from shapeshift._core.wire.decoder import Decoder
from shapeshift.files.chunks import CHUNK
from shapeshift.streams import lines
from shapeshift.streams.cursor import Cursor, Steps
from shapeshift.streams.window import Window

OnError = Callable[[ShapeShiftError, bytes], object]
_NOT_LINE_END = re.compile(rb"[^\n]")


@contextmanager
def within(steps: tuple[str | int, ...]) -> Iterator[None]:
    """Puts the path of a fragment in front of the path of an error within it."""
    try:
        yield
    except SerializationError as error:
        error.steps_outward += reversed(steps)
        raise


class Reading:
    """One call's reading of one window. If `buffers` is false, the window holds the caller's own memory."""

    def __init__(
        self, call: ContextCall, declared: Any, window: Window, buffers: bool, on_error: OnError | None = None
    ) -> None:
        self.call = call
        self.declared = declared
        self.codec = call.codec(declared)
        self.window = window
        self.on_error = on_error
        self.largest = call.limits.max_buffered_size if buffers else sys.maxsize
        self.serializer = call.serializer
        self.holds_documents = not self.serializer.streams_within_values
        # A reference can lead to anything before it, so with references on a document is held whole too.
        self.holds_whole = self.holds_documents or call.graph is not None
        self.record: int | None = None
        self.file: str | None = None
        # The driver takes whole runs of records, and nobody looks at the window meanwhile.
        self.gives_runs = False

    @contextmanager
    def cursor(self, reads_several: bool = False) -> Iterator[Cursor]:
        """A cursor at the start of what is unread. An error within gets its place in the stream."""
        with self.call.decoder() as decoder:
            try:
                cursor = Cursor(self.serializer, decoder, self.window, self.largest)
                decoder.reads_several = reads_several
                self._attach(cursor)
                yield cursor
            except ShapeShiftError as error:
                self._locate(error)
                raise

    def _attach(self, cursor: Cursor) -> None:
        decoder, window = cursor.decoder, self.window
        if window.is_callers:
            decoder.begin(window.data)
        else:
            # The window has dealt with the encoding, so the format's own way of starting is not wanted.
            Decoder.begin(decoder, window.data)
            decoder.move_to(window.consumed)
            decoder.origin = window.offset

    def _locate(self, error: ShapeShiftError) -> None:
        # An error that on_error raises again has been here already.
        if not vars(error).get("located"):
            vars(error)["located"] = True
            error.record, error.file = self.record, error.file or self.file
            self.window.place(error)
            inputs.explain(error, self.window.start)

    def _read(self, records: RecordReader) -> Any:
        if self.call.is_plain:
            return records.read(self.codec)
        with self.call.reading():
            return records.read(self.codec)

    # Whole documents, for formats and settings that cannot be read in pieces

    def _hold_document(self, cursor: Cursor) -> Steps[None]:
        """Waits for the next document, and starts the decoder on just that."""
        window = self.window
        if window.is_callers:
            return
        window.slide(self.serializer.is_text)
        scanner = self.serializer.create_scanner()
        scanner.reset()
        piece, size = window.data, 0
        while (end := scanner.find_end(piece, 0, window.ended)) < 0 and not window.ended:
            size += scanner.resume_at
            rest, fed = piece[scanner.resume_at :], len(window.waiting)
            cursor.check_size(size + len(rest))
            yield MORE
            piece = b"".join([rest, *window.waiting[fed:]])
        window.slide(self.serializer.is_text)
        window.consumed = len(window.data) if end < 0 else size + end
        cursor.check_size(window.consumed)
        call_state.forget_input(cursor.decoder)
        cursor.decoder.begin(bytes(window.data[: window.consumed]))

    def _held(self, cursor: Cursor) -> Cursor:
        """A cursor on the document that is held, which waits for no input."""
        return Cursor(self.serializer, cursor.decoder, Window(b""), sys.maxsize)

    def documents(self) -> Steps[None]:
        """Yields each document."""
        if self.on_error is not None and self.serializer.document_separator == b"\n":
            yield from self.by_lines(False)
            return
        with self.cursor(True) as cursor:
            if not self.holds_documents:
                yield from self._records(cursor, None)
                return
            held = self._held(cursor)
            while True:
                try:
                    yield from self._hold_document(cursor)
                except ShapeShiftError as error:
                    self.record = self.window.documents + 1
                    if self.on_error is None or not 0 < self.window.consumed <= self.largest:
                        raise
                    self.window.documents += 1
                    self._locate(error)
                    self.on_error(error, bytes(self.window.data[: self.window.consumed]))
                    continue
                if not self.window.is_callers and not self.window.consumed:
                    return
                yield from self._records(held, None)
                if self.window.is_callers:
                    return

    def by_lines(self, gives_text: bool) -> Steps[None]:
        """Yields the documents of each line that is wholly good, or else all the text, with bad lines made blank."""
        window = self.window
        window.may_be_damaged = True
        with self.cursor(True) as cursor:
            decoder, codec, is_plain = cursor.decoder, self.codec, self.call.is_plain
            while True:
                if is_plain and self.gives_runs and not gives_text and (yield from self._run_of_lines(decoder)):
                    continue
                self.record = window.documents + 1
                if usual := lines.USUAL_LINE(window.data, window.consumed):
                    end = usual.end()
                elif size := (yield from lines.record_size(window, cursor.check_size)):
                    end = window.consumed + size
                else:
                    return
                start, found = window.consumed, []
                text = window.data[start:end]
                if end - start > self.largest:
                    cursor.check_size(len(bytes(text).rstrip(b"\r\n")))
                call_state.forget_input(decoder)
                Decoder.begin(decoder, text)
                decoder.origin = window.offset + start
                try:
                    while decoder.next_token() != Token.END_DOCUMENT:
                        if not is_plain:
                            self.call.start_document()
                        value = cursor.records.read(codec) if is_plain else self._read(cursor.records)
                        found.append((value, start + decoder.position))
                except ShapeShiftError as error:
                    self._fail_line(decoder, error, bytes(text))
                    if gives_text:
                        yield _NOT_LINE_END.sub(b" ", text)
                    continue
                if gives_text:
                    window.documents += len(found)
                    yield bytes(text)
                for value, window.consumed in () if gives_text else found:
                    window.documents += 1
                    yield value
                window.consumed = end

    def _run_of_lines(self, decoder: Decoder) -> Steps[bool]:
        """The quick way through the lines that have arrived. False if the next needs the other way."""
        window = self.window
        run = LineRun(decoder, self.codec, bytes(window.data[window.consumed : window.consumed + CHUNK]), self.largest)
        yield from run
        window.consumed, window.documents = window.consumed + run.end, window.documents + run.taken
        if run.failure is not None:
            self.record = window.documents + 1
            self._fail_line(decoder, run.failure, run.line)
        return run.end > 0 or run.failure is not None

    def _fail_line(self, decoder: Decoder, error: ShapeShiftError, text: bytes) -> None:
        window = self.window
        if isinstance(error, SerializationError):
            decoder.locate(error)
            if error.offset is None:
                error.offset, error.line = len(text) - len(text.lstrip()), 1
        elif error.is_cut_short and text.endswith(b"\n"):
            # The input has not ended, and the fault is not on the next line.
            where = decoder.error("", len(text.rstrip(b"\r\n")))
            error.offset, error.line, error.column = where.offset, where.line, where.column
            error.reason = error.reason.replace("end of input", "end of line")
        # The error's place is counted from the start of the window.
        window.slide(True)
        self._locate(error)
        window.consumed, window.documents = len(text), window.documents + 1
        if self.on_error is None:
            raise error
        self.on_error(error, text.rstrip(b"\r\n"))

    # Records: documents, or the elements, entries or matches within one

    def _records(self, cursor: Cursor, steps: tuple[str | int, ...] | None) -> Steps[None]:
        decoder, records, window, codec = cursor.decoder, cursor.records, cursor.window, self.codec
        read_next = records.read_next if self.call.is_plain else None
        are_documents = steps is None
        number = self.window.documents if are_documents else 0
        while True:
            self.record = number = number + 1
            try:
                value = UNSETTLED
                if read_next is not None and not self.gives_runs:
                    value = read_next(codec)
                elif read_next is not None:
                    yield records.begin_run(codec)
                    self.record = number = number + records.taken
                    if are_documents:
                        self.window.documents = number - 1
                    if records.failure is not None:
                        raise records.failure
                    if (yield from cursor.read_ahead()):
                        number -= 1
                        continue
                if value is UNSETTLED:
                    records.begun = None
                    if not (yield from cursor.reach_record(are_documents)):
                        return
                    yield from cursor.whole()
                    if are_documents:
                        self.call.start_document()
                    records.begun = decoder.mark()
                    value = records.settle(self._read(records))
                    records.last_size = decoder.position - decoder.position_of(records.begun)
            except ShapeShiftError as error:
                self._fail(cursor, error, None if steps is None else (*steps, *records.steps_to(number)))
                value = records.settle(UNSETTLED)
            window.consumed = decoder.position
            if are_documents:
                self.window.documents = number
            if value is not UNSETTLED:
                yield value

    def _fail(self, cursor: Cursor, error: ShapeShiftError, steps: tuple[Any, ...] | None) -> None:
        """Raises a record's error, or gives it to `on_error` and moves past the record."""
        decoder = cursor.decoder
        start = cursor.records.begun or decoder.mark()
        if isinstance(error, SerializationError):
            decoder.locate(error)
            error.steps_outward += reversed(steps or ())
            if error.offset is None and not self.holds_documents:
                where = decoder.error("", decoder.position_of(start))
                error.offset, error.line = where.offset, where.line
        self._locate(error)
        if isinstance(error, LimitError) and cursor.records.begun is None:
            raise error
        is_sound = cursor.records.begun is not None and _passes_record(decoder, start)
        if is_sound:
            record = decoder.slice(decoder.position_of(start), decoder.position)
        elif steps is None and self.on_error and self.window.ended and error.is_cut_short:
            decoder.rewind(start)
            record = decoder.slice(decoder.position, decoder.size)
            decoder.move_to(decoder.size)
        else:
            raise error
        if steps is None:
            # A later call on the same reader starts after this record.
            cursor.window.consumed = decoder.position
            self.window.documents += 1
        if self.on_error is None:
            raise error
        if not cursor.window.is_callers:
            # The next error's line is counted from the start of the window.
            cursor.slide()
        self.on_error(error, record)


def _passes_record(decoder: Decoder, start: Any) -> bool:
    """Moves from the start of a record to its end, if its structure is sound."""
    decoder.rewind(start)
    try:
        decoder.skip()
    except ShapeShiftError:
        return False
    return True
