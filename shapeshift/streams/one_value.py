"""One value in one file."""

import functools
import io
import os
from contextlib import ExitStack, nullcontext
from typing import IO, Any

from shapeshift._context_call import ContextCall
from shapeshift._core.call.iterators import Outlet
from shapeshift._core.errors import LimitError
from shapeshift._core.path import Path
from shapeshift._option_values import References
from shapeshift.files import chunks, opening
from shapeshift.files.compression import compression_of
from shapeshift.streams import StreamCalls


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
    with opening.named_errors(name_of(source)):
        data = io.BytesIO()
        with opening.reading(source) if is_name else nullcontext(source) as file:
            for chunk in iter(chunks.chunk_reader(file), b""):
                data.write(chunk)
                if limit is not None and data.tell() > limit:
                    raise _too_large(limit)
        if Path(path).steps:
            return serializer.deserialize_fragment(data.getvalue(), path, declared)
        return serializer.deserialize(data.getvalue(), declared)


def write(serializer: StreamCalls, target: Any, value: Any, declared: Any) -> None:
    """`Serializer.write_file`."""
    is_name = isinstance(target, (str, os.PathLike))
    with opening.named_errors(name_of(target)), ExitStack() as stack:
        # A file is opened only when there is something to write.
        writer = functools.cache(
            lambda: chunks.chunk_writer(stack.enter_context(opening.writing(target)) if is_name else target)
        )
        if not is_name:
            writer()
        outlet = Outlet(lambda chunk: writer()(chunk), lambda: stack.enter_context(_spool()))
        if serializer.streams_within_values and serializer.references is References.OFF:
            data = ContextCall(serializer, None).serialize(value, declared, outlet)
        else:
            data = serializer.serialize(value, declared)
        limit = serializer.limits.max_decompressed_size
        if is_name and compression_of(target) and not outlet.has_written and len(data) > limit:
            raise _too_large(limit)
        writer()(data)


def _spool() -> IO[bytes]:
    import tempfile

    return tempfile.TemporaryFile()
