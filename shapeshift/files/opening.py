"""Opening a file by its name. An error within gets that name."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from typing import IO, Any

from shapeshift._core.errors import ShapeShiftError
from shapeshift.files.compression import compressed, compression_of, decompressed

Name = str | os.PathLike[str]
_MOST_LINKS = 40
_ACCESS_LIST = "system.posix_acl_access"
# Writing a file in place would not keep these either.
_OF_THE_CONTENTS = {"security.capability", "security.ima", "security.evm"}


@contextmanager
def named_errors(name: str | None) -> Iterator[None]:
    """Gives our errors the name of the file that they are about."""
    try:
        yield
    except ShapeShiftError as error:
        error.file = error.file or name
        raise


@contextmanager
def reading(path: Name) -> Iterator[Any]:
    """A file's contents, through the compression that its extension names."""
    with named_errors(os.fspath(path)), open(path, "rb") as file:
        yield decompressed(file, compression_of(path))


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
        compressed(file, compression_of(path)) as stream,
    ):
        yield stream


@contextmanager
def replacement(
    path: Name, guard: Callable[[str], AbstractContextManager[None]] = removed_at_the_end
) -> Iterator[IO[bytes]]:
    """`writing`, with no compression."""
    descriptor = _descriptor_named(path)
    if folder_of(path) is None:
        # A pipe or a device cannot be replaced, and an open file goes on from where its owner has got to.
        with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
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


def folder_of(path: Name) -> str | None:
    """Where a file is or will be, which has room for its drafts. None for a pipe, a device or an open file."""
    if _descriptor_named(path) is not None or (os.path.exists(path) and not os.path.isfile(path)):
        return None
    return os.path.dirname(os.path.realpath(path))


def _descriptor_named(path: Name) -> int | None:
    """The open file of this process that a name such as /dev/stdout leads to."""
    name = os.path.abspath(path)
    for _ in range(_MOST_LINKS):
        folder, base = os.path.split(name)
        if base.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(base)
        if not os.path.islink(name):
            break
        name = os.path.join(os.path.realpath(folder), os.readlink(name))
    return None


def _copy_access(target: str, draft: str) -> None:
    status = os.stat(target)
    # Only root can give a file away, and a member of its group can keep that.
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, group)
    if hasattr(os, "listxattr"):
        _copy_attributes(target, draft)
    shutil.copymode(target, draft)


def _copy_attributes(target: str, draft: str) -> None:
    """With an access list, the mode's group bits are its mask, so the mode alone would let the group in."""
    try:
        names = os.listxattr(target)
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return
    if _ACCESS_LIST not in names and _ACCESS_LIST in os.listxattr(draft):
        # It has come from the folder's default.
        os.removexattr(draft, _ACCESS_LIST)
    for name in sorted(set(names) - _OF_THE_CONTENTS, key=lambda name: name == _ACCESS_LIST):
        with nullcontext() if name == _ACCESS_LIST else suppress(OSError):
            os.setxattr(draft, name, os.getxattr(target, name))


def _sync_folder(folder: str) -> None:
    """Makes the new name last through a loss of power, where a folder can be opened and synced."""
    with suppress(OSError), ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        os.fsync(descriptor)
