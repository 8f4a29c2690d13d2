"""Files of documents as a typed `dask.bag` and back, or as a DataFrame. This needs the `dask` extra."""

import codecs
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import Any

import dask
import dask.bag
import fsspec
from dask.utils import parse_bytes

from shapeshift import known_formats
from shapeshift._core.errors import ShapeShiftError
from shapeshift._core.path import Path, split_at_wildcard
from shapeshift.files import opening
from shapeshift.files.chunks import CHUNK
from shapeshift.files.compression import BUILT_IN, compressed, compression_of, decompressed
from shapeshift.serializer import Serializer
from shapeshift.streams.reading import OnError
from shapeshift.streams.selecting import matches_of
from shapeshift.streams.synchronous import iterate_in_each, sound_lines


def read_documents(
    urlpath: Any,
    type: Any = Any,
    *,
    path: Path | str | None = None,
    on_error: OnError | None = None,
    serializer: Serializer | None = None,
    blocksize: int | str | None = "64MiB",
    compression: str | None = "infer",
    storage_options: dict[str, Any] | None = None,
) -> Any:
    """A bag of the documents in a file, a list of files or a pattern.

    With `path`, it holds what that matches in each document, as `iter_fragments` would give it: `$.rows[*]` gives the
    rows. Each file's extension gives its format and its compression, unless they are passed. Uncompressed UTF-8 that
    starts with one document on each line is split into partitions of about `blocksize` bytes, and must go on that
    way; None turns that off. Any other file is one partition. `storage_options` are for fsspec.
    `on_error` is as for `iter_documents`, and runs in the worker.
    """
    partitions = _partitions(urlpath, type, path, on_error, serializer, blocksize, compression, storage_options)
    return dask.bag.from_delayed([dask.delayed(_Partition.read)(partition) for partition in partitions])


def read_table(
    urlpath: Any,
    type: Any,
    *,
    path: Path | str | None = None,
    on_error: OnError | None = None,
    serializer: Serializer | None = None,
    blocksize: int | str | None = "64MiB",
    compression: str | None = "infer",
    storage_options: dict[str, Any] | None = None,
) -> Any:
    """A dask DataFrame of the records that `Serializer.read_table` gives for each file. It needs the extra `arrow`.

    The options and the partitions are those of `read_documents`. Each column has its Arrow type, as an `ArrowDtype`.
    """
    from shapeshift.tables.layout import Layout

    partitions = _partitions(urlpath, type, path, on_error, serializer, blocksize, compression, storage_options)
    empty = _as_frame(Layout(partitions[0].serializer, type).take_batch())
    from dask import dataframe

    with dask.config.set({"dataframe.convert-string": False}):
        return dataframe.from_delayed([dask.delayed(_Partition.read_frame)(part) for part in partitions], empty)


def _as_frame(table: Any) -> Any:
    """numpy's types would make floats of the integers of just those partitions that have a null."""
    import pandas

    return table.to_pandas(types_mapper=pandas.ArrowDtype)


def _partitions(
    urlpath: Any,
    declared: Any,
    path: Path | str | None,
    on_error: OnError | None,
    serializer: Serializer | None,
    blocksize: int | str | None,
    compression: str | None,
    storage_options: dict[str, Any] | None,
) -> list["_Partition"]:
    size = None if blocksize is None else parse_bytes(blocksize)
    if size is not None and size < 1:
        raise ValueError(f"blocksize must be at least one byte, not {blocksize!r}")
    split_at_wildcard(path or "$")
    partitions = []
    for file in _files(urlpath, "rb", compression, storage_options or {}):
        chosen = serializer or _serializer_for(file)
        total = file.fs.size(file.path)
        starts = range(0, total, size) if size and total > size and _has_lines(chosen, file, size) else None
        spans = [(start, start + starts.step) for start in starts] if starts else [None]
        partitions += [_Partition(chosen, file, declared, span, path, on_error) for span in spans]
    if not partitions:
        raise FileNotFoundError(f"no file matches {urlpath}")
    return partitions


def write_documents(
    bag: Any,
    urlpath: Any,
    type: Any = Any,
    *,
    serializer: Serializer | None = None,
    compute: bool = True,
    compression: str | None = "infer",
    storage_options: dict[str, Any] | None = None,
) -> Any:
    """Writes each partition to a file. A `*` in the pattern stands for its number. One plain path takes them all.

    Gives the paths, or without `compute` one delayed path for each file.
    """
    is_one_file = (
        isinstance(urlpath, (str, os.PathLike)) and "*" not in str(urlpath) and str(urlpath)[-1:] not in ("/", os.sep)
    )
    groups = [bag.to_delayed()] if is_one_file else [[partition] for partition in bag.to_delayed()]
    # fsspec takes a lone path for a folder, and one in a list for a file.
    files = _files([urlpath] if is_one_file else urlpath, "wb", compression, storage_options or {}, len(groups))
    if len(files) != len(groups):
        raise ValueError(f"the bag has {bag.npartitions} partitions, and there are {len(files)} paths")
    writes = [
        dask.delayed(_Partition.write)(_Partition(serializer or _serializer_for(file), file, type, None), *group)
        for file, group in zip(files, groups, strict=True)
    ]
    return list(dask.compute(*writes)) if compute else writes


def _files(urlpath: Any, mode: str, compression: str | None, options: dict[str, Any], count: int = 1) -> list[Any]:
    files = []
    for file in fsspec.open_files(urlpath, mode, num=count, **options):
        # fsspec's own inference would take a name whose library is missing for that of a plain file.
        chosen = compression_of(file.path) if compression == "infer" else compression
        if chosen not in (available := dict.fromkeys((*BUILT_IN, *fsspec.available_compressions()))):
            raise ValueError(
                f"fsspec has no {chosen} compression; install its library, or use {', '.join(filter(None, available))}"
            )
        file.compression = chosen
        files.append(file)
    return files


def _serializer_for(file: Any) -> Serializer:
    return known_formats.by_extension(file.path)()


def _has_lines(serializer: Serializer, file: Any, blocksize: int) -> bool:
    """Whether a file starts with one document on each line. Its name does not say: both kinds are called .json."""
    if file.compression or serializer.document_separator != b"\n":
        return False
    with file as opened:
        head = opened.read(CHUNK)
        head += b"" if b"\n" in head else opened.read(blocksize)
    if not codecs.lookup(serializer.stream_encoding(head[:4], True) or "").name.startswith("utf-8"):
        return False
    lines = [line for line in head.split(b"\n")[:-1] if line.strip()]
    try:
        for line in lines:
            serializer.decoder(line).skip()
    except ShapeShiftError:
        return False
    return bool(lines)


class _Partition:
    """One task's file, or span of a file. As one object, dask passes it on without looking inside."""

    def __init__(
        self,
        serializer: Serializer,
        file: Any,
        declared: Any,
        span: tuple[int, int] | None,
        pattern: Path | str | None = None,
        on_error: OnError | None = None,
    ) -> None:
        self.pattern, self.on_error = pattern, on_error
        self.serializer = serializer
        self.opener = (file.fs, file.path, file.mode, file.compression)
        self.path: str = file.path
        self.declared = declared
        self.span = span

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """Each task has a file object of its own, since tasks may run in threads."""
        system, path, mode, compression = self.opener
        ours = compression if compression in BUILT_IN else None
        with ExitStack() as stack:
            stack.enter_context(opening.named_errors(path))
            if mode == "wb" and "local" in system.protocol and compression == ours:
                file = stack.enter_context(opening.replacement(path))
            else:
                file = stack.enter_context(fsspec.core.OpenFile(system, path, mode, None if ours else compression))
            yield decompressed(file, ours) if mode == "rb" else stack.enter_context(compressed(file, ours))

    def read(self) -> list[Any]:
        with self._source() as (source, on_error):
            if self.pattern is None:
                return list(self.serializer.iter_documents(source, self.declared, on_error=on_error))
            return list(iterate_in_each(self.serializer, source, self.declared, matches_of(self.pattern), on_error))

    def read_frame(self) -> Any:
        with self._source() as (source, on_error):
            return _as_frame(self.serializer.read_table(source, self.declared, self.pattern, on_error))

    @contextmanager
    def _source(self) -> Iterator[tuple[Any, Any]]:
        """Its input, and its `on_error`. An error gets its place in the file."""
        first = 0
        with self._open() as file:
            if self.span is not None and self.span[0]:
                # A line belongs to the span in which it starts.
                file.seek(self.span[0] - 1)
                file.readline()
                first = file.tell()

            def report(error: ShapeShiftError, record: bytes) -> None:
                error.file = error.file or self.path
                self.on_error(_placed(error, first), record)  # type: ignore[misc]

            on_error = self.on_error and report
            try:
                source = file if self.span is None else _lines_before(file, self.span[1])
                is_by_lines = on_error and self.pattern is not None and self.serializer.document_separator == b"\n"
                yield sound_lines(self.serializer, source, on_error) if is_by_lines else source, on_error
            except ShapeShiftError as error:
                _placed(error, first)
                raise

    def write(self, *parts: Iterable[Any]) -> str:
        with self._open() as file:
            self.serializer.write_documents(file, chain(*parts), self.declared)
        return self.path


def _placed(error: ShapeShiftError, first: int) -> ShapeShiftError:
    """In a later span, only the offset is known from the start of the file."""
    if first and not vars(error).get("is_placed"):
        error.offset, vars(error)["is_placed"] = first + (error.offset or 0), True
        error.line = error.column = error.record = None
    return error


def _lines_before(file: Any, stop: int) -> Iterator[bytes]:
    chunk = b"\n"
    while file.tell() < stop and chunk:
        yield (chunk := file.read(min(CHUNK, stop - file.tell())))
    if not chunk.endswith(b"\n"):
        yield file.readline()
