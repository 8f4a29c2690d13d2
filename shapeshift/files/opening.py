"""Opening a file by its name. An error within gets that name."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import IO, Any

from shapeshift._core.errors import DecoderError, ShapeShiftError
from shapeshift.files.compression import compressed, compression_of

Name = str | os.PathLike[str]


@contextmanager
def named_errors(name: str | None) -> Iterator[None]:
    """Gives our errors the name of the file that they are about."""
    try:
        yield
    except ShapeShiftError as error:
        error.file = error.file or name
        raise


class _Decompressed:
    """A compressed file whose damage is a `DecoderError`, as that of any other input is."""

    def __init__(self, stream: Any, compression: str) -> None:
        self.stream = stream
        self.compression = compression

    def read(self, size: int) -> bytes:
        try:
            chunk: bytes = self.stream.read1(size)
        except Exception as error:
            # The compressions have no class of error in common. A fault of the disk has a number.
            if getattr(error, "errno", None) or isinstance(error, (MemoryError, ShapeShiftError)):
                raise
            raise DecoderError(f"invalid {self.compression} data: {error}", self.stream.tell()) from None
        return chunk


@contextmanager
def decompressed(file: Any, compression: str | None) -> Iterator[Any]:
    """A binary file, read through a compression if there is one."""
    with compressed(file, compression, "rb") as stream:
        yield stream if compression is None else _Decompressed(stream, compression)


@contextmanager
def reading(path: Name) -> Iterator[Any]:
    """A file's contents, through the compression that its extension names."""
    with named_errors(os.fspath(path)), open(path, "rb") as file, decompressed(file, compression_of(path)) as stream:
        yield stream


@contextmanager
def removed_at_the_end(folder: str) -> Iterator[None]:
    """Removes a folder on the way out."""
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def writing(path: Name, guard: Callable[[str], AbstractContextManager[None]] = removed_at_the_end) -> Iterator[Any]:
    """A file that takes its place only once all of it has been written. `guard` clears away the draft's folder."""
    with (
        named_errors(os.fspath(path)),
        replacement(path, guard) as file,
        compressed(file, compression_of(path), "wb") as stream,
    ):
        yield stream


@contextmanager
def replacement(
    path: Name, guard: Callable[[str], AbstractContextManager[None]] = removed_at_the_end
) -> Iterator[IO[bytes]]:
    """`writing`, with no compression."""
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device cannot be replaced.
        with open(path, "wb") as file:
            yield file
        return
    target = os.path.realpath(path)
    if os.name == "nt" and os.path.exists(target) and not os.access(target, os.W_OK):
        # Windows can neither replace a read-only file, nor remove a draft that has taken on its mode.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    # Named before it is made, so that there is no moment at which a signal would leave it behind.
    folder = os.path.join(os.path.dirname(target), f".shapeshift-{os.urandom(8).hex()}")
    with guard(folder):
        try:
            # On Windows a file keeps the access list of the private folder, which a new one should not.
            os.mkdir(folder, 0o700 if os.name == "posix" or os.path.exists(target) else 0o777)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        # Made by open() in a private folder, it has the permissions of any new file, and nobody sees it early.
        draft = os.path.join(folder, "draft")
        with open(draft, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            _copy_access(target, draft)
        os.replace(draft, target)
    _sync_folder(os.path.dirname(target))


def _copy_access(target: str, draft: str) -> None:
    status = os.stat(target)
    # Only root can give a file away, and a member of its group can keep that.
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, group)
    shutil.copymode(target, draft)


def _sync_folder(folder: str) -> None:
    """Makes the new name last through a loss of power, where a folder can be opened and synced."""
    with suppress(OSError), ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        os.fsync(descriptor)
