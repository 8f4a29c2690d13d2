"""The compression that a file's extension names, through the standard library."""

from __future__ import annotations

import importlib
import os
import sys
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Any

from shapeshift._core.errors import DecoderError, ShapeShiftError
from shapeshift.files.chunks import chunk_reader

# Each compression by its extension, under the name that fsspec has for it.
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd"}
_COMPRESSIONS |= {".zip": "zip", ".lz4": "lz4", ".lzma": "lzma", ".sz": "snappy", ".br": "brotli", ".7z": "7z"}
BUILT_IN = ("gzip", "bz2", "xz", "zstd")
_DECOMPRESSORS = {"bz2": "BZ2Decompressor", "xz": "LZMADecompressor", "zstd": "ZstdDecompressor"}


def compression_of(path: str | os.PathLike[str]) -> str | None:
    """The compression that a file's extension names, such as "gzip", or None."""
    return _COMPRESSIONS.get(os.path.splitext(path)[1].lower())


def without_compression(path: str | os.PathLike[str]) -> str:
    """A file's name as its format sees it."""
    return os.path.splitext(path)[0] if compression_of(path) else os.fspath(path)


def holds_lines(path: str | os.PathLike[str]) -> bool:
    """Whether a file's extension says that it has one JSON document on each line."""
    return without_compression(path).lower().endswith((".ndjson", ".jsonl"))


def _library(compression: str) -> Any:
    if compression not in BUILT_IN:
        raise ValueError(f"{compression} compression is not supported; use .gz, .bz2, .xz or .zst")
    if compression != "zstd":
        return importlib.import_module("lzma" if compression == "xz" else compression)
    try:
        return importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    except ImportError:
        raise ValueError("zstd compression needs Python 3.14, or the extra zstd: pip install backports.zstd") from None


def compressed(file: Any, compression: str | None) -> AbstractContextManager[Any]:
    """Writes a binary file through a compression, if any."""
    if compression is None:
        return nullcontext(file)
    library = _library(compression)
    if compression == "gzip":
        # The header has no name, which could be that of a draft. Level 9 is far slower and little smaller.
        return closing(library.GzipFile("", "wb", 6, file))
    # The others have a checksum unasked.
    options = {"options": {library.CompressionParameter.checksum_flag: 1}} if compression == "zstd" else {}
    stream = library.open(file, "wb", **options)
    # Until it is written to, zstd's would leave an empty file.
    stream.write(b"")
    return closing(stream)


def decompressed(file: Any, compression: str | None) -> Any:
    """A binary file, read through a compression if there is one."""
    return file if compression is None else _Decompressed(file, compression)


class _Decompressed:
    """Damage is a `DecoderError`, as that of any other input is.

    The file classes of bz2 and lzma take a damaged later stream for the end, and gzip's reads an empty file.
    """

    def __init__(self, file: Any, compression: str) -> None:
        library = _library(compression)
        self.compression, self.position, self.has_input = compression, 0, False
        self.read_raw = chunk_reader(file)
        if compression == "gzip":
            self.gzip = library.GzipFile("", "rb", fileobj=file)
        else:
            self.begin = getattr(library, _DECOMPRESSORS[compression])
            self.stream = self.begin()

    def read(self, size: int) -> bytes:
        try:
            chunk = self._read_gzip(size) if self.compression == "gzip" else self._read_streams(size)
        except Exception as error:
            # The compressions have no class of error in common. A fault of the disk has a number.
            if getattr(error, "errno", None) or isinstance(error, (MemoryError, ShapeShiftError)):
                raise
            raise DecoderError(f"invalid {self.compression} data: {error}", self.position) from None
        self.position += len(chunk)
        return chunk

    def _read_gzip(self, size: int) -> bytes:
        chunk: bytes = self.gzip.read1(size)
        if self.gzip.mtime is None:
            raise EOFError("the file is empty")
        return chunk

    def _read_streams(self, size: int) -> bytes:
        while True:
            raw = b""
            if self.stream.eof:
                raw = self._next_stream()
                if not raw:
                    return b""
                self.stream = self.begin()
            elif self.stream.needs_input and not (raw := self.read_raw()):
                # Format version 2 wrote a stream of no documents so.
                if self.compression == "zstd" and not self.has_input:
                    return b""
                raise EOFError("the file ends before its end-of-stream marker")
            self.has_input = True
            chunk: bytes = self.stream.decompress(raw, size)
            if chunk:
                return chunk

    def _next_stream(self) -> bytes:
        """The first bytes of another stream, if one follows. In xz, groups of four zeros may stand between."""
        raw, padding = self.stream.unused_data or self.read_raw(), 0
        while self.compression == "xz" and raw[:1] == b"\0":
            rest = raw.lstrip(b"\0")
            raw, padding = rest or self.read_raw(), padding + len(raw) - len(rest)
        if padding % 4:
            raise EOFError("the padding after a stream is not a multiple of four bytes")
        return bytes(raw)
