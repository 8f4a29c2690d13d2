"""The driver for buffers and blocking files."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import Any

from shapeshift._context_call import ContextCall
from shapeshift._core import records
from shapeshift._core.errors import DecoderError
from shapeshift._core.fragments import FragmentCodec, SkippingCodec
from shapeshift._core.path import Path
from shapeshift._core.primitives import buffers
from shapeshift._core.record_writing import DocumentWriter
from shapeshift._core.value import Value
from shapeshift._core.wire import inputs
from shapeshift._format_base import Format
from shapeshift.files import chunks, opening
from shapeshift.streams import writing
from shapeshift.streams.cursor import Steps
from shapeshift.streams.reading import OnError
from shapeshift.streams.selecting import Selecting, Selection, steps_of
from shapeshift.streams.window import Window


def drive(steps: Steps[None], reading: Selecting, read: Callable[[], bytes]) -> Iterator[Any]:
    """The values of a generator, which is given input whenever it asks."""
    return records.drive(steps, lambda: reading.window.receive(read(), reading.serializer))


def read_with(
    call: ContextCall, source: Any, declared: Any, on_error: OnError | None, start: Callable[[Selecting], Steps[None]]
) -> Iterator[Any]:
    """The values of the steps that `start` gives for a reading of any source."""
    serializer = call.serializer
    if isinstance(source, os.PathLike):
        reading = Selecting(call, declared, Window(), True, on_error)
        reading.window.is_at_hand = stat.S_ISREG(os.stat(source).st_mode)
        reading.gives_runs, reading.file = True, os.fspath(source)
        return drive(_in_file(source, reading, start), reading, bytes)
    if on_error and isinstance(source, str) and inputs.likely_mistake(source):
        raise DecoderError(f"this looks like a file's name, not its contents; pass pathlib.Path({source!r})", 0)
    if not chunks.is_in_memory(source):
        reading, read = Selecting(call, declared, Window(), True, on_error), chunks.chunk_reader(source)
    elif (isinstance(source, str) and not serializer.is_text) or not (
        serializer.document_start or (on_error and serializer.streams_within_values)
    ):
        reading, read = Selecting(call, declared, Window(source), False, on_error), bytes
    else:
        # Finding an error's line takes a pass over the window, so with many errors to come the window must be small.
        # So must it where each document is parsed whole.
        data = buffers.as_bytes(source)
        pieces = (data[at : at + chunks.CHUNK] for at in range(0, len(data), chunks.CHUNK))
        reading, read = Selecting(call, declared, Window(), False, on_error), chunks.chunk_reader(pieces)
    reading.window.is_at_hand = chunks.never_waits(source)
    reading.gives_runs = True
    return drive(start(reading), reading, read)


def _in_file(path: os.PathLike[str], reading: Selecting, start: Callable[[Selecting], Steps[None]]) -> Steps[None]:
    """Keeps a file open for as long as it is being read, and answers the calls for input itself."""
    with opening.reading(path) as file, closing(start(reading)) as steps:
        read = chunks.chunk_reader(file)
        for step in steps:
            if step is records.MORE:
                reading.window.receive(read(), reading.serializer)
            else:
                yield step


def read_fragment(serializer: Format, source: Any, path: Path | str, declared: Any, default: Any, context: Any) -> Any:
    """`Serializer.deserialize_fragment`."""
    steps = steps_of(path)
    if context is None and not serializer._has_call_state() and chunks.is_in_memory(source):
        return serializer._read_part(source, FragmentCodec(serializer._codec_for(declared), steps, default))
    (value,) = read_with(
        ContextCall(serializer, context), source, declared, None, lambda found: found.fragment(steps, default)
    )
    return value


def iterate(
    serializer: Format, source: Any, declared: Any, selection: Selection | None, on_error: OnError | None, context: Any
) -> Iterator[Any]:
    """The records of one document, or with no selection `Serializer.iter_documents`."""

    def start(reading: Selecting) -> Steps[None]:
        if selection is None:
            return reading.documents()
        return reading.in_one_document(selection[0], selection[1](reading), True)

    return read_with(ContextCall(serializer, context), source, declared, on_error, start)


def iterate_in_each(
    serializer: Format, file: Any, declared: Any, selection: Selection, on_error: OnError | None = None
) -> Iterator[Any]:
    """The records of every document of a file."""
    steps, make_body = selection
    call = ContextCall(serializer, None)
    return read_with(
        call, file, declared, on_error, lambda reading: reading.in_each_document(steps, make_body(reading))
    )


def sound_lines(serializer: Format, source: Any, on_error: OnError | None, is_thorough: bool = True) -> Iterator[bytes]:
    """The text of JSON lines, with each bad one made blank, so that all others keep their places.

    Unless it `is_thorough`, only their structure is checked. With no `on_error`, a bad line raises.
    """

    def start(reading: Selecting) -> Steps[None]:
        reading.codec = reading.codec if is_thorough else SkippingCodec("a value")
        return reading.by_lines(True)

    return read_with(ContextCall(serializer, None), source, Value, on_error, start)


def _write(writer: DocumentWriter, file: Any, values: Iterable[Any]) -> int:
    write = chunks.chunk_writer(file)
    if isinstance(values, writing.Batches):
        values.add_to(writer, write)
    else:
        writing.check_values(values)
        writer.add_all(values, write)
    write(writer.finish())
    return writer.written


@contextmanager
def rewritable(file: Any) -> Iterator[Any]:
    """The file itself if it can seek back, and otherwise a temporary one that is copied to it at the end."""
    if chunks.rewritable_position(file) is not None:
        yield file
        return
    with tempfile.TemporaryFile() as spool:
        yield spool
        spool.seek(0)
        shutil.copyfileobj(spool, file)


def write_documents(serializer: Format, file: Any, values: Iterable[Any], declared: Any, context: Any) -> int:
    """`Serializer.write_documents`."""
    if isinstance(file, os.PathLike):
        with opening.writing(file) as opened:
            return write_documents(serializer, opened, values, declared, context)
    with writing.document_writer(serializer, declared, context) as writer:
        return _write(writer, file, values)


def write_sequence(
    serializer: Format, file: Any, values: Iterable[Any], declared: Any, count: int | None, context: Any
) -> int:
    """`Serializer.write_sequence`."""
    if isinstance(file, os.PathLike):
        is_uncounted = writing.known_count(values, count) is None and writing.needs_count(serializer)
        with opening.writing(file) as opened, rewritable(opened) if is_uncounted else nullcontext(opened) as target:
            return write_sequence(serializer, target, values, declared, count, context)
    count = writing.known_count(values, count)
    header_at = None
    if count is None and writing.needs_count(serializer):
        chunks.write_method(file)
        header_at = chunks.rewritable_position(file)
        if header_at is None:
            raise writing.uncounted(serializer)
    with writing.sequence_writer(serializer, declared, count, context) as writer:
        written = _write(writer, file, values)
    if header_at is not None:
        end = file.tell()
        file.seek(header_at)
        chunks.chunk_writer(file)(serializer.vector_header(written) or b"")
        file.seek(end)
    return written
