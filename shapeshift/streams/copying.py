"""Copying documents of any size from one format to another. Large containers go across a child at a time."""

import functools
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from shapeshift._context_call import ContextCall
from shapeshift._core.codecs.collections.keys import KeyEncoder, NotScalarError
from shapeshift._core.errors import SerializationError, as_step
from shapeshift._core.path import split_at_wildcard
from shapeshift._core.record_writing import write_next
from shapeshift._core.records import UNSETTLED, RecordReader
from shapeshift._core.tokens import Token
from shapeshift._core.value import Value
from shapeshift.files import chunks
from shapeshift.serializer import Serializer
from shapeshift.streams import writing
from shapeshift.streams.cursor import ENDS, Cursor, Steps
from shapeshift.streams.reading import within
from shapeshift.streams.selecting import Lacking, Selecting, Way
from shapeshift.streams.synchronous import drive
from shapeshift.streams.window import Window

# A container with more bytes than this is opened rather than read whole.
LARGEST_PIECE = 1 << 20

# A piece is a whole `Value` or a container's start or end token, with its key if it is in a map.
Piece = tuple[Any, Value | Token]


def pieces(serializer: Serializer, source: Any, path: str | None, lacking: Lacking | None = None) -> Iterator[Piece]:
    """The pieces of every document, or of all that a path matches in each."""
    if path is None and not serializer.streams_within_values:
        return ((None, value) for value in serializer.iter_documents(source, Value))
    reading = _PieceReading(ContextCall(serializer, None), Value, Window(), buffers=False)
    if path is None:
        walk = reading.all_pieces()
    else:
        steps, rest = split_at_wildcard(path)
        walk = reading.in_each_document(steps, functools.partial(reading.matching_pieces, rest), lacking)
    return drive(walk, reading, chunks.chunk_reader(source))


class _PieceReading(Selecting):
    def all_pieces(self) -> Steps[None]:
        with self.cursor() as cursor:
            cursor.records = RecordReader(cursor.decoder, LARGEST_PIECE, False)
            while (yield from cursor.token()) != Token.END_DOCUMENT:
                yield from self._value(cursor)

    def matching_pieces(self, rest: tuple[Any, ...], cursor: Cursor, steps: Way) -> Steps[None]:
        values = RecordReader(cursor.decoder, LARGEST_PIECE, False)
        yield from self.start_matching(cursor, steps, rest)
        matches = cursor.records
        while (yield from cursor.reach_record(False)):
            with within((*steps, *matches.steps_to(0))):
                if self.holds_whole:
                    yield None, matches.read(self.codec)
                else:
                    cursor.records = values
                    yield from self._value(cursor)
            cursor.records = matches
            matches.settle(None)

    def _value(self, cursor: Cursor) -> Steps[None]:
        decoder = cursor.decoder
        # For each open container: the step to its present child, and whether it is a map.
        path: list[Any] = []
        maps: list[bool] = []
        try:
            while True:
                key = None
                value = cursor.records.read_next(self.codec) if not (maps and maps[-1]) else UNSETTLED
                token = None if value is not UNSETTLED else (yield from cursor.token())
                if maps and token in ENDS:
                    decoder.read_end_map() if maps.pop() else decoder.read_end_vector()
                    path.pop()
                    value = token
                else:
                    if maps and maps[-1]:
                        yield from cursor.whole()
                        key = self.codec.read_from(decoder) if decoder.try_begin_native_key() else decoder.read_name()
                        path[-1] = as_step(key)
                        token = yield from cursor.token()
                    if token is not None:
                        may_open = token in (Token.START_MAP, Token.START_VECTOR)
                        if (yield from cursor.arrives(LARGEST_PIECE if may_open else cursor.largest)):
                            value = cursor.records.read(self.codec)
                        else:
                            yield from cursor.open(token)
                            maps.append(token == Token.START_MAP)
                            path.append(0)
                            yield key, token
                            continue
                yield key, value
                if not maps:
                    return
                path[-1] = path[-1] if maps[-1] else path[-1] + 1
        except SerializationError as error:
            error.steps_outward += reversed(path)
            raise


class _Open:
    """A container that is being written. If its count comes first, its children wait in `spool`."""

    def __init__(self, step: Any, is_map: bool, spool: IO[bytes] | None) -> None:
        self.step = step
        self.is_map = is_map
        self.spool = spool
        self.count = 0
        self.names: set[str] = set()


class PieceWriter:
    """Writes pieces as documents."""

    def __init__(self, call: ContextCall, encoder: Any, write: Callable[[bytes], None], spools: ExitStack) -> None:
        self.serializer = call.serializer
        self.codec = call.codec(Value)
        self.encoder = encoder
        self.write = write
        self.spools = spools
        self.open: list[_Open] = []
        self.held: list[Any] = []
        self.documents = 0
        encoder.conversions = 0
        encoder.begin()

    def add(self, key: Any, piece: Value | Token) -> None:
        """Writes one piece."""
        is_end = type(piece) is Token and piece in ENDS
        step = None if is_end or not self.open else as_step(key) if self.open[-1].is_map else self.open[-1].count
        with within(tuple(found for found in (*(outer.step for outer in self.open), step) if found is not None)):
            if not self.serializer.streams_within_values:
                self._hold(key, piece)
            elif is_end:
                self._close()
            else:
                self._start(key, piece, step)

    def _start(self, key: Any, piece: Value | Token, step: Any) -> None:
        if key is not None:
            self._write_key(key)
        if type(piece) is Value:
            write_next(self.encoder, self.codec, piece)
            self._settle()
            return
        spool = None
        if writing.needs_count(self.serializer):
            self._emit(self.encoder.take_output())
            spool = self.spools.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        elif piece == Token.START_MAP:
            self.encoder.write_start_map(0)
        else:
            self.encoder.write_start_vector(0)
        self.open.append(_Open(step, piece == Token.START_MAP, spool))

    def _write_key(self, key: Any) -> None:
        if type(key) is not str and self.encoder.native_keys:
            self.codec.write_to(self.encoder, key)
            return
        try:
            name = key if type(key) is str else KeyEncoder(self.encoder).spell(self.codec, key)
        except NotScalarError:
            raise SerializationError(f"this format cannot have a {key.kind} for a key") from None
        names = self.open[-1].names
        if name in names:
            raise SerializationError("two keys are written as the same text")
        names.add(name)
        self.encoder.conversions += name is not key
        self.encoder.write_name(name)

    def _close(self) -> None:
        closed, encoder = self.open.pop(), self.encoder
        if closed.spool is not None:
            encoder.write_start_map(closed.count) if closed.is_map else encoder.write_start_vector(closed.count)
            self._emit(encoder.take_output())
            with closed.spool:
                closed.spool.seek(0)
                while chunk := closed.spool.read(chunks.CHUNK):
                    self._emit(chunk)
        encoder.write_end_map() if closed.is_map else encoder.write_end_vector()
        self._settle()

    def _settle(self) -> None:
        """Follows each whole value."""
        if self.open:
            self.open[-1].count += 1
            self._emit(self.encoder.take_settled_output())
        else:
            self._end_document(self.encoder.finish())
            self.encoder.begin()

    def _emit(self, data: bytes) -> None:
        spool = self.open[-1].spool if self.open else None
        spool.write(data) if spool is not None else self.write(data)

    def _end_document(self, data: bytes) -> None:
        self.write(self.serializer.document_start * (self.documents > 0))
        self.documents += 1
        self.write(data + (self.serializer.document_separator or b""))

    def _hold(self, key: Any, piece: Value | Token) -> None:
        """For a format that can only write a value whole: puts the pieces together again."""
        if piece is Token.START_MAP or piece is Token.START_VECTOR:
            self.held.append((key, {} if piece is Token.START_MAP else []))
            return
        if type(piece) is Token:
            key, children = self.held.pop()
            piece = Value(children)
        if not self.held:
            self._end_document(self.serializer.serialize(piece, Value))
        elif key is None:
            self.held[-1][1].append(piece)
        elif self.held[-1][1].setdefault(key, piece) is not piece:
            raise SerializationError("duplicate key", [as_step(key)])


@contextmanager
def piece_writer(serializer: Serializer, file: Any) -> Iterator[PieceWriter]:
    """A writer of pieces to a binary file."""
    call = ContextCall(serializer, None)
    with call.encoder() as encoder, ExitStack() as spools:
        yield PieceWriter(call, encoder, chunks.chunk_writer(file), spools)
