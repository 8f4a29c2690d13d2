"""The compression that a file's extension names, through the standard library."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Each compression by its extension, under the name that fsspec has for it.
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd"}
_COMPRESSIONS |= {".zip": "zip", ".lz4": "lz4", ".lzma": "lzma", ".sz": "snappy", ".br": "brotli", ".7z": "7z"}
BUILT_IN = ("gzip", "bz2", "xz", "zstd")


def compression_of(path: str | os.PathLike[str]) -> str | None:
    """The compression that a file's extension names, such as "gzip", or None."""
    return _COMPRESSIONS.get(os.path.splitext(path)[1].lower())


def without_compression(path: str | os.PathLike[str]) -> str:
    """A file's name as its format sees it."""
    return os.path.splitext(path)[0] if compression_of(path) else os.fspath(path)


@contextmanager
def compressed(file: Any, compression: str | None, mode: str) -> Iterator[Any]:
    """Reads ("rb") or writes ("wb") a binary file through a compression, if any."""
    if compression is None:
        yield file
        return
    with _open_compressed(file, compression, mode) as stream:
        yield stream


def _open_compressed(file: Any, compression: str, mode: str) -> Any:
    if compression == "gzip":
        import gzip

        # The header has no name, which could be that of a draft. Level 9 is far slower and little smaller.
        return gzip.GzipFile("", mode, 6, file)
    if compression == "bz2":
        import bz2

        return bz2.open(file, mode)
    if compression == "xz":
        import lzma

        return lzma.open(file, mode)
    if compression != "zstd":
        raise ValueError(f"{compression} compression is not supported; use .gz, .bz2, .xz or .zst")
    try:
        zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    except ImportError:
        raise ValueError("zstd compression needs Python 3.14, or the extra zstd: pip install backports.zstd") from None
    return zstd.open(file, mode)
