"""Parquet and Arrow IPC, which pyarrow reads and writes a batch at a time."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from shapeshift.cli import files
from shapeshift.files.compression import compression_of, without_compression

_BY_EXTENSION = {".parquet": "parquet", ".pq": "parquet", ".arrow": "arrow", ".feather": "arrow", ".ipc": "arrow"}
_BY_EXTENSION |= {".arrows": "arrows"}
_FILE_START = b"ARROW1"
_BUFFER, _BATCH_SIZE, _MOST_ROWS = 1 << 20, 1 << 24, 8192


def format_of(name: str | None, path: str) -> str | None:
    """The one that is named, or else that of the extension. "arrows" is the form of Arrow IPC for a stream."""
    if name is not None:
        return name.lower() if name.lower() in _BY_EXTENSION.values() else None
    return _BY_EXTENSION.get(os.path.splitext(without_compression(path))[1].lower())


@contextmanager
def rereadable(path: str) -> Iterator[Any]:
    """An input that can seek, which for a pipe or a compressed file is a temporary copy."""
    if path != files.STANDARD and os.path.isfile(path) and not compression_of(path):
        with open(path, "rb") as file:
            yield file
        return
    with files.open_input(path, True) as source, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        yield copy


def _rows_at_a_time(metadata: Any) -> int:
    """A row may be far larger than it is stored, where its values repeat."""
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    widest = max((group.total_byte_size // group.num_rows for group in groups if group.num_rows), default=0)
    return int(min(max(_BATCH_SIZE // (widest + 1), 1), _MOST_ROWS))


@contextmanager
def reading(kind: str, path: str) -> Iterator[Any]:
    """A `pyarrow.RecordBatchReader`."""
    from shapeshift.tables.arrow import pa

    with rereadable(path) as file:
        start = file.read(len(_FILE_START))
        file.seek(0)
        try:
            if kind == "parquet":
                from pyarrow import parquet

                found = parquet.ParquetFile(file, buffer_size=_BUFFER, pre_buffer=False, arrow_extensions_enabled=True)
                batches = found.iter_batches(_rows_at_a_time(found.metadata), use_threads=False)
                yield pa.RecordBatchReader.from_batches(found.schema_arrow, batches)
            elif start == _FILE_START:
                found = pa.ipc.open_file(file)
                yield pa.RecordBatchReader.from_batches(
                    found.schema, map(found.get_batch, range(found.num_record_batches))
                )
            else:
                yield pa.ipc.open_stream(file)
        except pa.ArrowException as error:
            raise ValueError(f"{path}: {error}") from None


def write(kind: str, file: Any, batches: Any) -> None:
    """All of a `pyarrow.RecordBatchReader`."""
    from shapeshift.tables.arrow import pa

    try:
        if kind == "parquet":
            from pyarrow import parquet

            writer = parquet.ParquetWriter(file, batches.schema)
        else:
            options = pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True)
            writer = (pa.ipc.new_file if kind == "arrow" else pa.ipc.new_stream)(file, batches.schema, options=options)
        with writer:
            for batch in batches:
                writer.write_batch(batch)
    except pa.ArrowException as error:
        raise ValueError(f"the table cannot be written as {kind}: {error}") from None
