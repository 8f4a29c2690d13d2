"""Finds a format's serializer class by its name, or by a file's extension, which may also name a compression.

An outside format is known by an entry point in the group `shapeshift.formats`. The entry point has the format's
name, and leads to its serializer class. A built-in name or extension cannot be taken over.
"""

from __future__ import annotations

import importlib
import os
import sys
from contextlib import contextmanager

from shapeshift.serializer import Serializer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from importlib.metadata import EntryPoint
    from typing import Any

ENTRY_POINT_GROUP = "shapeshift.formats"

# Each format's class and extensions. They are listed here so that a look-up imports only the format that it finds.
_BUILT_IN = {
    "json": ("JsonSerializer", (".json", ".ndjson", ".jsonl")),
    "msgpack": ("MsgPackSerializer", (".msgpack", ".mpk")),
    "ubjson": ("UbjsonSerializer", (".ubjson", ".ubj")),
    "cbor": ("CborSerializer", (".cbor",)),
    "taml": ("TamlSerializer", (".taml",)),
}

# Each compression by its extension, under the name that fsspec has for it. `compressed` opens the first four.
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd"}
_COMPRESSIONS |= {".zip": "zip", ".lz4": "lz4", ".lzma": "lzma", ".sz": "snappy", ".br": "brotli", ".7z": "7z"}


class UnknownFormatError(LookupError):
    """No usable format has this name or extension. The message says which formats there are, or what is broken."""


def names() -> list[str]:
    """The built-in formats, then the installed ones. None is imported."""
    return [*_BUILT_IN, *sorted(_installed())]


def by_name(name: str) -> type[Serializer]:
    """The serializer class of a format, such as "json". Case does not matter."""
    key = name.lower()
    if key in _BUILT_IN:
        built_in: type[Serializer] = getattr(importlib.import_module(f"shapeshift.{key}"), _BUILT_IN[key][0])
        return built_in
    installed = _installed()
    if key not in installed:
        raise UnknownFormatError(f"no format is named {name!r}; the formats are {', '.join(names())}")
    return _load(installed[key])


def by_extension(path: str | os.PathLike[str]) -> type[Serializer]:
    """The serializer class for a file's name, or for an extension with its dot. Case does not matter.

    An outside format has the extension that is its name. It can have more, by entry points named like ".ext".
    """
    _, dot, ending = os.path.basename(path).lower().rpartition(".")
    if dot:
        for name, (_, extensions) in _BUILT_IN.items():
            if dot + ending in extensions:
                return by_name(name)
        points = _entry_points()
        if found := points.get(dot + ending) or points.get(ending):
            return _load(found)
    raise UnknownFormatError(
        f"the extension of {os.fspath(path)!r} belongs to no format; the formats are {', '.join(names())}"
    )


def compression_of(path: str | os.PathLike[str]) -> str | None:
    """The compression that a file's extension names, such as "gzip", or None."""
    return _COMPRESSIONS.get(os.path.splitext(path)[1].lower())


def without_compression(path: str | os.PathLike[str]) -> str:
    """A file's name as its format sees it."""
    return os.path.splitext(path)[0] if compression_of(path) else os.fspath(path)


@contextmanager
def compressed(file: Any, compression: str | None, mode: str) -> Iterator[Any]:
    """Reads ("rb") or writes ("wb") a binary file through a compression, if any. Damaged data is an OSError."""
    if compression is None:
        yield file
        return
    stream, library_error = _open_compressed(file, compression, mode)
    try:
        with stream:
            yield stream
    except library_error as error:
        raise OSError(f"invalid {compression} data: {error}") from None


def _open_compressed(file: Any, compression: str, mode: str) -> tuple[Any, type[Exception] | tuple[()]]:
    if compression == "gzip":
        import gzip
        import zlib

        # The header has no name, which could be that of a draft. Level 9 is far slower and little smaller.
        return gzip.GzipFile("", mode, 6, file), zlib.error
    if compression == "bz2":
        import bz2

        return bz2.open(file, mode), ()
    if compression == "xz":
        import lzma

        return lzma.open(file, mode), lzma.LZMAError
    if compression != "zstd":
        raise ValueError(f"{compression} compression is not supported; use .gz, .bz2, .xz or .zst")
    try:
        zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    except ImportError:
        raise ValueError("zstd compression needs Python 3.14, or: pip install backports.zstd") from None
    return zstd.open(file, mode), zstd.ZstdError


def _entry_points() -> dict[str, list[EntryPoint]]:
    # This import, and the search of sys.path, cost more than the whole of the package's start-up.
    from importlib.metadata import entry_points

    found: dict[str, list[EntryPoint]] = {}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        found.setdefault(point.name.lower(), []).append(point)
    return found


def _installed() -> dict[str, list[EntryPoint]]:
    return {name: points for name, points in _entry_points().items() if name not in _BUILT_IN and name[:1] != "."}


def _load(points: list[EntryPoint]) -> type[Serializer]:
    point = points[0]
    targets = sorted({other.value for other in points})
    if len(targets) > 1:
        raise UnknownFormatError(f"{point.name!r} is claimed by {' and '.join(targets)}; uninstall all but one")
    try:
        found = point.load()
    except (ImportError, AttributeError) as error:
        raise UnknownFormatError(f"the format {point.name!r} cannot be loaded from {point.value}: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Serializer)):
        raise UnknownFormatError(f"the format {point.name!r} names {point.value}, which is not a Serializer class")
    return found
