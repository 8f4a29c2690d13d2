"""Arrow's arrays of any type, as the few types that we write, and as Python's values."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Any

from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Value
from shapeshift.tables.arrow import IN_A_ROW, WHOLE, pa

_types = pa.types
_LISTS = (_types.is_list, _types.is_large_list, _types.is_fixed_size_list)
_VIEWS = (_types.is_list_view, _types.is_large_list_view)
_PLAIN = (_types.is_null, _types.is_boolean, _types.is_decimal, _types.is_date32, _types.is_fixed_size_binary)
_PLAIN += (_types.is_string, _types.is_large_string, _types.is_binary, _types.is_large_binary)  # type: ignore[assignment]
_ROWS = 16384


def batches_of(table: Any) -> tuple[Any, Iterator[Any]]:
    """The type of a stream's values, and arrays of them. For a table they are structs."""
    if hasattr(type(table), "dtype") or isinstance(table, pa.ChunkedArray):
        chunks = table if isinstance(table, pa.ChunkedArray) else pa.chunked_array(table)
        return chunks.type, _pieces(chunks.chunks)
    try:
        # An error of a reader that is written in Python would not get through the C interface.
        stream = table if isinstance(table, pa.RecordBatchReader) else pa.RecordBatchReader.from_stream(table)
    except (pa.ArrowException, OverflowError) as error:
        if "non-struct" not in str(error):
            raise TypeError(f"{_unfit_column(table)} has no Arrow type: {error.args[0]}") from error
        return batches_of(pa.chunked_array(table))
    if any(str(dtype) == "Object" for dtype in getattr(table, "dtypes", ())):
        # polars gives the addresses of its objects.
        name = next(name for name, dtype in zip(table.columns, table.dtypes, strict=True) if str(dtype) == "Object")
        raise TypeError(f"the column {name} holds Python's objects; give it a type")
    if len(stream.schema) == 1 and WHOLE.items() <= (stream.schema[0].metadata or {}).items():
        return stream.schema[0].type, _pieces(batch.column(0) for batch in stream)
    indexes = (stream.schema.pandas_metadata or {}).get("index_columns", [])
    unnamed = [name for name in indexes if type(name) is str and name.startswith("__index_level_")]
    kept = [at for at, name in enumerate(stream.schema.names) if name not in unnamed]
    # pandas stores a range as its bounds, which a table that has been changed since may still carry.
    is_frame = hasattr(table, "index")
    ranges = [index for index in indexes if is_frame and type(index) is dict and index["name"] is not None]
    fields = [stream.schema[at] for at in kept] + [pa.field(str(index["name"]), pa.int64()) for index in ranges]
    counts = [itertools.count(index["start"], index["step"]) for index in ranges]

    def as_struct(batch: Any) -> Any:
        columns = [batch.column(at) for at in kept]
        columns += [pa.array(itertools.islice(count, len(batch)), pa.int64()) for count in counts]
        return pa.Array.from_buffers(pa.struct(fields), len(batch), [None], children=columns)

    return pa.struct(fields), _pieces(map(as_struct, stream))


def _unfit_column(frame: Any) -> str:
    for name, column in frame.items() if hasattr(frame, "items") else ():
        try:
            pa.array(column, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            return f"the column {name}"
    return f"this {type(frame).__name__}"


def _pieces(arrays: Any) -> Iterator[Any]:
    return (array.slice(at, _ROWS) for array in arrays for at in range(0, len(array), _ROWS))


def check_type(arrow_type: Any, column: str) -> None:
    """Raises for a type whose values have no exact form."""
    if _types.is_struct(arrow_type):
        names = [field.name for field in arrow_type]
        if repeated := [name for name in names if names.count(name) > 1][:1]:
            raise TypeError(f"two columns are named {_within(column, repeated[0])}, and a map has each name once")
        for field in arrow_type:
            check_type(field.type, _within(column, field.name))
    elif _types.is_map(arrow_type):
        check_type(arrow_type.key_type, column)
        check_type(arrow_type.item_type, column)
    elif any(test(arrow_type) for test in (*_LISTS, *_VIEWS, _types.is_dictionary, _types.is_run_end_encoded)):
        check_type(arrow_type.value_type, column)
    elif _scalar_type(arrow_type) is None:
        raise TypeError(f"the column {column or 'of values'} is of the type {arrow_type}, which has no exact form here")


def _within(column: str, name: str) -> str:
    return f"{column}.{name}" if column else name


def _scalar_type(found: Any) -> Any:
    """The type that a scalar one is written as."""
    if any(test(found) for test in _PLAIN) or found in (pa.uuid(), pa.uint64()) or isinstance(found, pa.JsonType):
        return found
    if _types.is_timestamp(found):
        return pa.timestamp("us", found.tz)
    usual = {
        _types.is_integer: pa.int64(),
        _types.is_floating: pa.float64(),
        _types.is_string_view: pa.large_string(),
        _types.is_binary_view: pa.large_binary(),
        _types.is_date64: pa.date32(),
        _types.is_time: pa.time64("us"),
        _types.is_duration: pa.duration("us"),
    }
    return pa.bool_() if found == pa.bool8() else next((to for test, to in usual.items() if test(found)), None)


def simplified(array: Any, column: str) -> Any:
    """The same values in a type that we write. The children of a container stay as they are."""
    found = array.type
    if _types.is_run_end_encoded(found):
        from pyarrow import compute

        return simplified(compute.run_end_decode(array), column)
    if any(test(found) for test in (*_VIEWS, _types.is_fixed_size_list)):
        from pyarrow import compute

        lengths = compute.fill_null(compute.list_value_length(array).cast(pa.int64()), 0)
        ends = pa.concat_arrays([pa.array([0], pa.int64()), compute.cumulative_sum(lengths)])
        return pa.LargeListArray.from_arrays(ends, array.flatten(), mask=array.is_null())
    if _types.is_nested(found) or _types.is_dictionary(found):
        return array
    wanted = _scalar_type(found)
    try:
        array = array if wanted == found else (array.storage if found == pa.bool8() else array).cast(wanted)
        array.validate(full=True)
    except pa.ArrowInvalid as error:
        why = "has a time that is finer than microseconds" if "lose data" in str(error) else f"is not valid: {error}"
        raise SerializationError(f"the column {column or 'of values'} {why}") from None
    return array


def is_row(struct: Any) -> bool:
    """Whether the command has made a struct of a vector."""
    return len(struct) > 0 and all(field.metadata and IN_A_ROW.items() <= field.metadata.items() for field in struct)


def children_of(array: Any, column: str) -> list[tuple[Any, str]]:
    """Those of a struct, with nulls where it has them, each with its name for errors."""
    names = [_within(column, field.name) for field in array.type]
    return list(zip(array.flatten(), names, strict=True))


def elements_of(array: Any) -> tuple[Any, Any]:
    """The offsets of a list or a map, from zero, and only the elements that they reach."""
    width = pa.int64() if _types.is_large_list(array.type) else pa.int32()
    if not len(array):
        return pa.array([0], width), array.values[:0]
    ends = pa.Array.from_buffers(width, len(array) + 1, [None, array.buffers()[1]], offset=array.offset)
    first, last = ends[0].as_py(), ends[-1].as_py()
    if first:
        from pyarrow import compute

        ends = compute.subtract(ends, ends[0])
    return ends, array.values[first:last]


def values_of(array: Any, column: str, parse: Callable[[str], Value]) -> list[Any]:
    """A map is a dict, unless its keys cannot be a dict's. Then it is a list of pairs."""
    array = simplified(array, column)
    found = array.type
    values: list[Any]
    if _types.is_dictionary(found):
        if len(array.dictionary) > len(array):
            return values_of(array.dictionary_decode(), column, parse)
        choices = values_of(array.dictionary, column, parse)
        return [None if index is None else choices[index] for index in array.indices.to_pylist()]
    if _types.is_struct(found):
        names = [field.name for field in found]
        children = [values_of(child, name, parse) for child, name in children_of(array, column)]
        rows = zip(*children, strict=True)
        values = list(map(list, rows)) if is_row(found) else [dict(zip(names, row, strict=True)) for row in rows]
        values = values if names else [{} for _ in range(len(array))]
    elif _types.is_nested(found):
        ends, elements = elements_of(array)
        if _types.is_map(found):
            items = list(zip(*(values_of(part, column, parse) for part in elements.flatten()), strict=True))
        else:
            items = values_of(elements, column, parse)
        values = [items[start:stop] for start, stop in itertools.pairwise(ends.to_pylist())]
        values = [_as_dict(pairs, column) for pairs in values] if _types.is_map(found) else values
    else:
        return _scalars(array, column, parse)
    if not array.null_count:
        return values
    return [value if is_valid else None for value, is_valid in zip(values, array.is_valid().to_pylist(), strict=True)]


def _scalars(array: Any, column: str, parse: Callable[[str], Value]) -> list[Any]:
    try:
        if isinstance(array.type, pa.JsonType):
            return [None if text is None else parse(text) for text in array.storage.to_pylist()]
        values: list[Any] = array.to_pylist()
        return values
    except (ValueError, OverflowError) as error:
        raise SerializationError(f"the column {column or 'of values'} has an unfit value: {error}") from None


def _as_dict(pairs: list[Any], column: str) -> Any:
    if pairs and type(pairs[0][0]) in (dict, list, Value):
        return [list(pair) for pair in pairs]
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise SerializationError(f"the column {column or 'of values'} has a map with one key twice", code="duplicate")
    return entries
