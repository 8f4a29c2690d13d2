"""One value in one file."""

import functools
import io
import mmap
import os
import pathlib
import sys
from contextlib import ExitStack, nullcontext
from typing import IO, Any

from shapeshift._context_call import ContextCall
from shapeshift._core.call.iterators import Outlet
from shapeshift._core.call.loans import Loans, MappedFile
from shapeshift._core.errors import DecoderError, LimitError
from shapeshift._core.fragments import pass_document
from shapeshift._core.path import Path
from shapeshift._lazy import LazyModule
from shapeshift._option_values import References
from shapeshift.files import chunks, opening
from shapeshift.files.compression import compression_of, holds_lines
from shapeshift.streams import StreamCalls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift.streams import line_files
else:
    line_files = LazyModule("streams.line_files")

_SMALLEST_MAPPED = 8 << 20


def name_of(file: Any) -> str | None:
    """The name of a path or of an open file, if it has one."""
    name = file if isinstance(file, (str, os.PathLike)) else getattr(file, "name", None)
    return os.fsdecode(name) if isinstance(name, (str, os.PathLike)) else None


def _too_large(limit: int) -> LimitError:
    return LimitError(f"the file has more bytes than max_decompressed_size={limit} when it is decompressed")


def read(serializer: StreamCalls, source: Any, declared: Any, path: Path | str) -> Any:
    """`Serializer.read_file`."""
    if isinstance(source, (bytes, bytearray, memoryview)):
        raise TypeError("read_file takes a file's name or a binary file; pass bytes to deserialize")
    is_name = isinstance(source, (str, os.PathLike))
    limit = serializer.limits.max_decompressed_size if is_name and compression_of(source) else None
    with opening.named_errors(name_of(source)), opening.reading(source) if is_name else nullcontext(source) as file:
        is_plain_file = is_name and limit is None and not serializer.is_text
        data = (is_plain_file and _mapped(file)) or _contents(file, limit)
        if limit is not None and not data and not os.path.getsize(source):
            raise DecoderError(f"invalid {compression_of(source)} data: the file is empty", 0)
        if _has_lines(serializer, source):
            return line_files.read(serializer, data, declared, Path(path))
        if not Path(path).steps:
            return serializer.deserialize(data, declared)
        # A fragment is read as far as it goes, which would take a file that is cut short for a whole one.
        decoder = serializer.decoder(data)
        pass_document(decoder)
        decoder.end()
        return serializer.deserialize_fragment(data, path, declared)


def contents_of(serializer: Any, name: Any) -> bytes:
    """All the bytes of a file, decompressed."""
    with opening.named_errors(name_of(name)), opening.reading(name) as file:
        return _contents(file, serializer.limits.max_decompressed_size if compression_of(name) else None)


def _has_lines(serializer: StreamCalls, file: Any) -> bool:
    return serializer.document_separator == b"\n" and holds_lines(name_of(file) or "")


def _mapped(file: Any) -> Any:
    """A file that is large enough for the copying of its arrays to matter, or else None."""
    if "numpy" not in sys.modules or os.fstat(file.fileno()).st_size < _SMALLEST_MAPPED:
        return None
    try:
        mapped = MappedFile(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError:
        return None
    mapped.file = file
    return mapped


def _contents(file: Any, limit: int | None) -> bytes:
    data = io.BytesIO()
    for chunk in iter(chunks.chunk_reader(file), b""):
        data.write(chunk)
        if limit is not None and data.tell() > limit:
            raise _too_large(limit)
    return data.getvalue()


def write(serializer: StreamCalls, target: Any, value: Any, declared: Any) -> None:
    """`Serializer.write_file`."""
    is_name = isinstance(target, (str, os.PathLike))
    if _has_lines(serializer, target):
        with opening.writing(target) if is_name else nullcontext(target) as file:
            return line_files.write(serializer, file, value, declared)
    with opening.named_errors(name_of(target)), ExitStack() as stack:
        # A file is opened only when there is something to write.
        writer = functools.cache(
            lambda: chunks.chunk_writer(stack.enter_context(opening.writing(target)) if is_name else target)
        )
        if not is_name:
            writer()
        folder = opening.folder_of(target) if is_name else None

        def make_spool() -> IO[bytes]:
            # The target's own errors come first.
            writer()
            return stack.enter_context(_spool(folder))

        loans = Loans(make_spool)

        def put(output: bytes) -> None:
            for piece in loans.pieces(output):
                writer()(piece)

        outlet = Outlet(put, make_spool)
        streams = serializer.streams_within_values and serializer.references is References.OFF
        is_lent = not (is_name and compression_of(target))
        data = ContextCall(serializer, None).serialize(
            value, declared, outlet if streams else None, loans if is_lent else None
        )
        limit = serializer.limits.max_decompressed_size
        if is_name and compression_of(target) and not outlet.has_written and len(data) > limit:
            raise _too_large(limit)
        put(data)


def write_records(serializer: StreamCalls, target: Any, records: Any, declared: Any) -> None:
    """The same for records that are not all at hand: one on each line, or else as one vector."""
    write_all = serializer.write_documents if _has_lines(serializer, target) else serializer.write_sequence
    with opening.named_errors(name_of(target)):
        write_all(pathlib.Path(target) if isinstance(target, str) else target, records, declared)


def _spool(folder: str | None) -> IO[bytes]:
    import tempfile

    return tempfile.TemporaryFile(dir=folder)
