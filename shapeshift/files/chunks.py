"""Blocking sources and destinations."""

import errno
import inspect
import io
import os
import stat
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from shapeshift._core.record_writing import write_all

CHUNK = 1 << 17
_BUFFERED_READERS = (io.BufferedReader, io.BufferedRandom, io.BufferedRWPair)


def is_in_memory(source: Any) -> bool:
    """Whether a source is a buffer or a str."""
    if type(source) is bytes or isinstance(source, str):
        return True
    try:
        memoryview(source).release()
    except TypeError:
        return False
    return True


def never_waits(source: Any) -> bool:
    """Whether a source is in memory or is a regular file, so that reading more than is needed holds nothing up."""
    if type(source) in (io.FileIO, io.BufferedReader) and type(getattr(source, "raw", source)) is io.FileIO:
        return stat.S_ISREG(os.fstat(source.fileno()).st_mode)
    return type(source) is io.BytesIO or is_in_memory(source)


def as_chunk(chunk: Any) -> bytes:
    """What a source gave, as bytes that will not change."""
    if chunk is None:
        raise BlockingIOError(errno.EAGAIN, "the source is non-blocking and has nothing to read")
    if isinstance(chunk, (str, int)):
        raise TypeError(f"the source gave {type(chunk).__name__}, not bytes; open a file in binary mode")
    return bytes(chunk)


def check_binary_file(file: Any, mode: str) -> None:
    """Refuses what is often given in place of a binary file that is open in this mode."""
    if isinstance(file, (str, os.PathLike)):
        kind = "a str" if isinstance(file, str) else "a path"
        raise TypeError(f'this is {kind}, not a file; pass the file itself, from open(path, "{mode}")')
    # A temporary file only wraps its text file.
    if isinstance(file, io.TextIOBase) or (hasattr(file, "buffer") and hasattr(file, "encoding")):
        raise TypeError(f'the file is open as text; open it in binary mode, "{mode}", or pass its .buffer')


def chunk_reader(source: Any) -> Callable[..., bytes]:
    """A function that gives whatever has arrived, waiting only if that is nothing. It gives b"" at the end."""
    check_binary_file(source, "rb")
    # A buffered file's `read` waits until it has all that was asked for, and `read1` does not.
    has_read1 = getattr(type(source), "read1", None) is not io.BufferedIOBase.read1 and hasattr(source, "read1")
    read = source.read1 if has_read1 else getattr(source, "read", None) or getattr(source, "recv", None)
    if isinstance(_owner(read), _BUFFERED_READERS):
        return lambda size=CHUNK: source.read1(size) or _after_empty_read(source)
    if read is not None:
        return lambda size=CHUNK: as_chunk(read(size))
    if not isinstance(source, Iterable):
        raise TypeError(
            f"expected a buffer, a binary file, a socket or an iterable of bytes, not {type(source).__name__}"
        )
    chunks = filter(None, map(as_chunk, source))
    return lambda: next(chunks, b"")


def _owner(method: Any) -> Any:
    """The file that a method belongs to, which may be behind a proxy."""
    return getattr(inspect.unwrap(method), "__self__", None)


def _after_empty_read(file: Any) -> bytes:
    """`read1` gives b"" both at the end and when it would block. `read` tells them apart."""
    # A terminal reports its end only once.
    if file.isatty() and (os.name != "posix" or os.get_blocking(file.fileno())):
        return b""
    return as_chunk(file.read(1))


def write_method(file: Any) -> Callable[[Any], Any]:
    """The method that writes to a binary file, a socket or an asyncio writer."""
    check_binary_file(file, "wb")
    write: Callable[[Any], Any] | None = getattr(file, "write", None) or getattr(file, "sendall", None)
    if write is None:
        raise TypeError(f"expected a binary file or a socket to write to, not {type(file).__name__}")
    return write


def left_after(write: Callable[[Any], Any], taken: object, rest: bytes | memoryview, total: int) -> bytes | memoryview:
    """What is still to be written, after a `write` of the `rest` of `total` bytes has given `taken`."""
    # No count means that all was taken, except from a raw file.
    if type(taken) is not int and not (taken is None and isinstance(_owner(write), io.RawIOBase)):
        return b""
    if taken is None or taken <= 0:
        raise BlockingIOError(errno.EAGAIN, "the file takes no more: it is non-blocking and full", total - len(rest))
    return b"" if taken >= len(rest) else memoryview(rest)[taken:]


def chunk_writer(file: Any) -> Callable[[bytes], None]:
    """A function that writes all that it is given, however little the file takes at a time."""
    write = write_method(file)
    if inspect.iscoroutinefunction(write):
        raise TypeError("this file's write must be awaited; use the calls whose names end in _async")
    return partial(write_all, write, left_after)


def rewritable_position(file: Any) -> int | None:
    """A file's position, if what is written from there can be written over later."""
    try:
        if not file.seekable() or "a" in str(getattr(file, "mode", "")) or _appends(file):
            return None
        position: int = file.tell()
        # A gzip file claims to be seekable while it is written, and admits the truth here.
        file.seek(0, os.SEEK_END)
        file.seek(position)
    except (AttributeError, OSError, ValueError):
        return None
    return position


def _appends(file: Any) -> bool:
    """Whether the descriptor was opened to append, as a shell's >> does, whatever the file object says."""
    if os.name != "posix" or not isinstance(getattr(file, "raw", file), io.FileIO):
        return False
    import fcntl

    return bool(fcntl.fcntl(file.fileno(), fcntl.F_GETFL) & os.O_APPEND)
