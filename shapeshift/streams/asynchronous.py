"""The driver for asyncio, and what each reader has given that no call has used yet."""

from __future__ import annotations

import asyncio
import inspect
import io
import weakref
from collections.abc import AsyncIterable, Callable, Iterable
from contextlib import aclosing
from typing import Any

from shapeshift._context_call import ContextCall
from shapeshift._core.errors import DecoderError
from shapeshift._core.record_writing import DocumentWriter
from shapeshift._core.records import MORE
from shapeshift._format_base import Format
from shapeshift.files import chunks
from shapeshift.streams import writing
from shapeshift.streams.cursor import Steps
from shapeshift.streams.reading import OnError
from shapeshift.streams.selecting import Selecting, Selection
from shapeshift.streams.window import Window


class EndOfStreamError(DecoderError, EOFError):
    """The reader ended between documents."""


class _Feed:
    """One reader's window. It must not refer to the reader, or that could never be freed."""

    def __init__(self) -> None:
        self.window = Window()
        self.is_waiting = False
        # Counts the changes of who is reading.
        self.turns = 0
        self.arriving: asyncio.Future[bytes] | None = None

    async def fill(self, reader: Any, pieces: Any, serializer: Format) -> None:
        self.is_waiting = True
        try:
            if pieces is None:
                chunk = chunks.as_chunk(await reader.read(chunks.CHUNK))
            else:
                # Cancelling an async generator's step ends the generator, so the step goes on, for the next call.
                self.arriving = self.arriving or asyncio.ensure_future(_next_chunk(pieces))
                await asyncio.wait([self.arriving])
                arrived, self.arriving = self.arriving, None
                chunk = arrived.result()
        finally:
            self.is_waiting = False
        self.window.receive(chunk, serializer)


async def _next_chunk(pieces: Any) -> bytes:
    while True:
        try:
            chunk = chunks.as_chunk(await anext(pieces))
        except StopAsyncIteration:
            return b""
        if chunk:
            return chunk


_feeds: dict[int, _Feed] = {}


def _feed_of(reader: Any) -> _Feed:
    if id(reader) not in _feeds:
        if isinstance(reader, io.IOBase) or not (hasattr(reader, "read") or isinstance(reader, AsyncIterable)):
            raise TypeError(
                f"expected a reader with an awaitable read or an async iterator of bytes, not {type(reader).__name__}; "
                "for a buffer or a binary file, use iter_documents or iter_sequence"
            )
        try:
            weakref.finalize(reader, _feeds.pop, id(reader), None).atexit = False
        except TypeError:
            raise TypeError(f"a reader must allow weak references, and {type(reader).__name__} does not") from None
        _feeds[id(reader)] = _Feed()
    return _feeds[id(reader)]


def take_read_ahead(reader: Any) -> bytes:
    """The bytes that calls have taken from a reader and not used. They are then yours, and no later call sees them."""
    feed = _feeds.get(id(reader))
    if feed is None:
        return b""
    if feed.is_waiting:
        raise RuntimeError("a call is waiting for this reader")
    feed.turns += 1
    unread = feed.window.take_unread()
    if feed.arriving is not None and feed.arriving.done():
        arrived, feed.arriving = feed.arriving, None
        unread += arrived.result()
    return unread


class _Values:
    """The values of one call. An async generator would end at a cancellation, which looks like the stream's end."""

    def __init__(self, reading: Selecting, selection: Selection | None, feed: _Feed, reader: Any) -> None:
        self.reading = reading
        self.path = None if selection is None else (selection[0], selection[1](reading))
        self.feed = feed
        self.reader = reader
        self.pieces = None if hasattr(reader, "read") else reader if hasattr(reader, "__anext__") else aiter(reader)
        self.steps: Steps[None] | None = None
        self.turn = -1
        self.needs_input = self.is_over = False

    def __aiter__(self) -> _Values:
        return self

    async def __anext__(self) -> Any:
        if self.feed.is_waiting:
            raise RuntimeError("another call is already waiting for this reader")
        steps = None if self.is_over else self._resumed()
        while steps is not None:
            if self.needs_input:
                await self.feed.fill(self.reader, self.pieces, self.reading.serializer)
            # If the generator ends or raises, it stays over.
            self.is_over = True
            for value in steps:
                self.is_over, self.needs_input = False, value is MORE
                if value is not MORE:
                    return value
                break
            else:
                break
        raise StopAsyncIteration

    def _resumed(self) -> Steps[None]:
        if self.steps is None or self.turn != self.feed.turns:
            if self.steps is not None and self.path is not None:
                raise RuntimeError("another call has read from this reader in the middle of a sequence")
            if self.feed.window.is_within_document():
                raise RuntimeError(
                    "an earlier sequence left this reader in the middle of a document; iterate that one to its end, "
                    "or take the unread bytes with take_read_ahead"
                )
            self.feed.window.sequence_start = None
            # Documents simply start again from wherever the other call stopped.
            self.steps = (
                self.reading.documents() if self.path is None else self.reading.in_one_document(*self.path, False)
            )
            self.needs_input = False
            self.turn = self.feed.turns = self.feed.turns + 1
        return self.steps

    async def aclose(self) -> None:
        """Ends the call early."""
        self.is_over = True
        if self.steps is not None:
            self.steps.close()


def iterate(
    serializer: Format, reader: Any, declared: Any, selection: Selection | None, on_error: OnError | None, context: Any
) -> _Values:
    """The records of the next document, or with no selection `Serializer.aiter_documents`."""
    feed = _feed_of(reader)
    reading = Selecting(ContextCall(serializer, context), declared, feed.window, True, on_error)
    return _Values(reading, selection, feed, reader)


async def read_one(serializer: Format, reader: Any, declared: Any, context: Any) -> Any:
    """`Serializer.deserialize_async`."""
    async with aclosing(iterate(serializer, reader, declared, None, None, context)) as documents:
        async for value in documents:
            return value
    window = _feed_of(reader).window
    raise EndOfStreamError(
        "unexpected end of input: the stream has no more documents", window.offset + len(window.data)
    )


async def _send(writer: Any, write: Callable[[Any], Any], data: bytes) -> None:
    rest: bytes | memoryview = data
    while rest:
        taken = write(rest)
        rest = chunks.left_after(write, await taken if inspect.isawaitable(taken) else taken, rest, len(data))
        if hasattr(writer, "drain"):
            await writer.drain()


async def write_one(serializer: Format, writer: Any, value: Any, declared: Any, context: Any) -> None:
    """`Serializer.serialize_async`."""
    write = chunks.write_method(writer)
    await _send(writer, write, serializer.as_message(serializer.serialize(value, declared, context=context)))


async def _write(records: DocumentWriter, writer: Any, values: Iterable[Any] | AsyncIterable[Any]) -> int:
    write = chunks.write_method(writer)
    writing.check_values(values)
    if isinstance(values, AsyncIterable):
        async for value in values:
            await _send(writer, write, records.add(value))
    else:
        for value in values:
            await _send(writer, write, records.add(value))
    await _send(writer, write, records.finish())
    return records.written


async def write_documents(serializer: Format, writer: Any, values: Any, declared: Any, context: Any) -> int:
    """`Serializer.write_documents_async`."""
    with writing.document_writer(serializer, declared, context) as records:
        return await _write(records, writer, values)


async def write_sequence(
    serializer: Format, writer: Any, values: Any, declared: Any, count: int | None, context: Any
) -> int:
    """`Serializer.write_sequence_async`."""
    count = writing.known_count(values, count)
    if count is None and writing.needs_count(serializer):
        raise writing.uncounted(serializer)
    with writing.sequence_writer(serializer, declared, count, context) as records:
        return await _write(records, writer, values)
