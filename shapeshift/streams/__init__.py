"""Fragments, sequences and documents, from buffers, files and asyncio streams.

This module is only the serializer's methods. What does the work is imported when one is first called.
"""

from __future__ import annotations

from shapeshift._core.engine import Undeclared
from shapeshift._core.wire.codec import MUST_EXIST
from shapeshift._format_base import Format
from shapeshift._lazy import LazyModule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
    from typing import Any

    from typing_extensions import TypeForm, TypeVar

    from shapeshift._core.errors import ShapeShiftError
    from shapeshift._core.path import Path
    from shapeshift.context import SerializationContext
    from shapeshift.streams import asynchronous as _asynchronous, selecting as _selecting, synchronous as _synchronous

    T = TypeVar("T", default=Any)
    K = TypeVar("K", default=str)
    Context = SerializationContext | None
    OnError = Callable[[ShapeShiftError, bytes], object] | None
else:
    _selecting = LazyModule("streams.selecting")
    _synchronous = LazyModule("streams.synchronous")
    _asynchronous = LazyModule("streams.asynchronous")

_ANY: Any = Undeclared
_STR: Any = str


class StreamCalls(Format):
    """The targeted and streaming calls of every serializer. docs/streaming.md describes them.

    A `source` is a buffer, a binary file, a socket or an iterable of bytes. A `reader` is an
    `asyncio.StreamReader`, anything else with an awaitable `read`, or an async iterator of bytes.
    """

    def deserialize_fragment(
        self,
        source: Any,
        path: Path | str,
        type: TypeForm[T] = _ANY,
        *,
        default: Any = MUST_EXIST,
        context: Context = None,
    ) -> T | Any:
        """The one value at a path. Nothing after it is read. A missing path is an error unless there is a default."""
        return _synchronous.read_fragment(self, source, path, type, default, context)

    def iter_sequence(
        self,
        source: Any,
        type: TypeForm[T] = _ANY,
        *,
        path: Path | str = "$",
        on_error: OnError = None,
        context: Context = None,
    ) -> Iterator[T]:
        """The elements of one vector. `on_error` gets each error that can be read past, and the element's bytes."""
        return _synchronous.iterate(self, source, type, _selecting.elements_at(path), on_error, context)

    def iter_entries(
        self,
        source: Any,
        type: TypeForm[T] = _ANY,
        path: Path | str = "$",
        key: TypeForm[K] = _STR,
        *,
        on_error: OnError = None,
        context: Context = None,
    ) -> Iterator[tuple[K, T]]:
        """The key and the value of each entry of one map. `type` is that of a value."""
        return _synchronous.iterate(self, source, type, _selecting.entries_at(path, key), on_error, context)

    def iter_fragments(
        self,
        source: Any,
        path: Path | str,
        type: TypeForm[T] = _ANY,
        *,
        on_error: OnError = None,
        context: Context = None,
    ) -> Iterator[T]:
        """Each value that a path matches, in document order. `[*]` and `.*` match every element or entry."""
        return _synchronous.iterate(self, source, type, _selecting.matches_of(path), on_error, context)

    def iter_documents(
        self, source: Any, type: TypeForm[T] = _ANY, *, on_error: OnError = None, context: Context = None
    ) -> Iterator[T]:
        """The values of NDJSON, or of concatenated documents. `on_error` is as for `iter_sequence`."""
        return _synchronous.iterate(self, source, type, None, on_error, context)

    def write_sequence(
        self, file: Any, values: Iterable[Any], type: Any = _ANY, *, count: int | None = None, context: Context = None
    ) -> int:
        """Writes one vector, an element at a time, and gives their number. `type` is that of an element."""
        return _synchronous.write_sequence(self, file, values, type, count, context)

    def write_documents(self, file: Any, values: Iterable[Any], type: Any = _ANY, *, context: Context = None) -> int:
        """Writes each value as a document of its own, and gives their number."""
        return _synchronous.write_documents(self, file, values, type, context)

    async def deserialize_async(self, reader: Any, type: TypeForm[T] = _ANY, *, context: Context = None) -> T:
        """The next document. What arrived after it is kept for the next call, or for `take_read_ahead`."""
        value: T = await _asynchronous.read_one(self, reader, type, context)
        return value

    def aiter_sequence(
        self,
        reader: Any,
        type: TypeForm[T] = _ANY,
        *,
        path: Path | str = "$",
        on_error: OnError = None,
        context: Context = None,
    ) -> AsyncIterator[T]:
        """`iter_sequence`, for the next document of a reader."""
        return _asynchronous.iterate(self, reader, type, _selecting.elements_at(path), on_error, context)

    def aiter_entries(
        self,
        reader: Any,
        type: TypeForm[T] = _ANY,
        path: Path | str = "$",
        key: TypeForm[K] = _STR,
        *,
        on_error: OnError = None,
        context: Context = None,
    ) -> AsyncIterator[tuple[K, T]]:
        """`iter_entries`, for the next document of a reader."""
        return _asynchronous.iterate(self, reader, type, _selecting.entries_at(path, key), on_error, context)

    def aiter_fragments(
        self,
        reader: Any,
        path: Path | str,
        type: TypeForm[T] = _ANY,
        *,
        on_error: OnError = None,
        context: Context = None,
    ) -> AsyncIterator[T]:
        """`iter_fragments`, for the next document of a reader."""
        return _asynchronous.iterate(self, reader, type, _selecting.matches_of(path), on_error, context)

    def aiter_documents(
        self, reader: Any, type: TypeForm[T] = _ANY, *, on_error: OnError = None, context: Context = None
    ) -> AsyncIterator[T]:
        """`iter_documents`, for a reader."""
        return _asynchronous.iterate(self, reader, type, None, on_error, context)

    async def serialize_async(self, writer: Any, value: Any, type: Any = _ANY, *, context: Context = None) -> None:
        """Writes one document, and waits until the writer can take more."""
        await _asynchronous.write_one(self, writer, value, type, context)

    async def write_sequence_async(
        self,
        writer: Any,
        values: Iterable[Any] | AsyncIterable[Any],
        type: Any = _ANY,
        *,
        count: int | None = None,
        context: Context = None,
    ) -> int:
        """`write_sequence`, waiting for the writer after each element."""
        return await _asynchronous.write_sequence(self, writer, values, type, count, context)

    async def write_documents_async(
        self, writer: Any, values: Iterable[Any] | AsyncIterable[Any], type: Any = _ANY, *, context: Context = None
    ) -> int:
        """`write_documents`, waiting for the writer after each value."""
        return await _asynchronous.write_documents(self, writer, values, type, context)
