"""The driver for buffers and blocking files."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from shapeshift._core import records
from shapeshift._core.codecs.adapters import FragmentCodec
from shapeshift._core.path import Path
from shapeshift._core.primitives import buffers
from shapeshift._core.record_writing import DocumentWriter
from shapeshift.calls import Call
from shapeshift.format import Format
from shapeshift.streams import files, writing
from shapeshift.streams.cursor import Steps
from shapeshift.streams.reading import OnError, Reading
from shapeshift.streams.window import Window


@functools.lru_cache(256)
def steps_of(path: Path | str) -> tuple[str | int, ...]:
    """The steps of a path that is to be followed."""
    return Path(path).steps


def drive(steps: Steps[None], reading: Reading, read: Callable[[], bytes]) -> Iterator[Any]:
    """The values of a generator, which is given input whenever it asks."""
    return records.drive(steps, lambda: reading.window.receive(read(), reading.serializer))


def _open(
    serializer: Format, source: Any, declared: Any, on_error: OnError | None, context: Any
) -> tuple[Reading, Callable[[], bytes]]:
    call = Call(serializer, context)
    if not files.is_in_memory(source):
        return Reading(call, declared, Window(), True, on_error), files.chunk_reader(source)
    if on_error is None or not serializer.streams_within_values or (isinstance(source, str) and not serializer.is_text):
        return Reading(call, declared, Window(source), False, on_error), bytes
    # Finding an error's line takes a pass over the window, so with many errors to come the window must be small.
    data = buffers.as_bytes(source)
    pieces = (data[start : start + files.CHUNK] for start in range(0, len(data), files.CHUNK))
    return Reading(call, declared, Window(), False, on_error), files.chunk_reader(pieces)


def read_fragment(serializer: Format, source: Any, path: Path | str, declared: Any, default: Any, context: Any) -> Any:
    """`Serializer.deserialize_fragment`."""
    steps = steps_of(path)
    if context is None and not serializer._has_call_state() and files.is_in_memory(source):
        return serializer._read_part(source, FragmentCodec(serializer._codec_for(declared), steps, default))
    reading, read = _open(serializer, source, declared, None, context)
    (value,) = drive(reading.fragment(steps, default), reading, read)
    return value


def iterate(
    serializer: Format, source: Any, declared: Any, path: Path | str | None, on_error: OnError | None, context: Any
) -> Iterator[Any]:
    """`Serializer.iter_sequence`, or with no path `Serializer.iter_documents`."""
    reading, read = _open(serializer, source, declared, on_error, context)
    reading.gives_runs = True
    reading.window.is_at_hand = files.never_waits(source)
    return drive(reading.documents() if path is None else reading.sequence(steps_of(path), True), reading, read)


def _write(writer: DocumentWriter, file: Any, values: Iterable[Any]) -> int:
    write = files.chunk_writer(file)
    writing.check_values(values)
    writer.add_all(values, write)
    write(writer.finish())
    return writer.written


def write_documents(serializer: Format, file: Any, values: Iterable[Any], declared: Any, context: Any) -> int:
    """`Serializer.write_documents`."""
    with writing.document_writer(serializer, declared, context) as writer:
        return _write(writer, file, values)


def write_sequence(
    serializer: Format, file: Any, values: Iterable[Any], declared: Any, count: int | None, context: Any
) -> int:
    """`Serializer.write_sequence`."""
    count = writing.known_count(values, count)
    header_at = None
    if count is None and writing.needs_count(serializer):
        files.write_method(file)
        header_at = files.rewritable_position(file)
        if header_at is None:
            raise writing.uncounted(serializer)
    with writing.sequence_writer(serializer, declared, count, context) as writer:
        written = _write(writer, file, values)
    if header_at is not None:
        end = file.tell()
        file.seek(header_at)
        files.chunk_writer(file)(serializer.vector_header(written) or b"")
        file.seek(end)
    return written
