"""An Arrow stream is written as its Python values would be."""

import asyncio
import datetime as dt
import io
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated
from uuid import UUID

import pytest
from hypothesis import given, strategies as st

import shapeshift
from shapeshift import Constraint, Limits, SerializationError
from shapeshift.json import JsonSerializer
from shapeshift.known_formats import by_name

pa = pytest.importorskip("pyarrow")
JSON = JsonSerializer()
TEXT = st.text(st.characters(codec="utf-8"), max_size=20)
TIMES = st.datetimes(dt.datetime(1700, 1, 1), dt.datetime(2200, 1, 1))
LEAVES = {
    pa.null(): st.none(),
    pa.bool_(): st.booleans(),
    pa.int8(): st.integers(-128, 127),
    pa.uint32(): st.integers(0, 2**32 - 1),
    pa.int64(): st.integers(-(2**63), 2**63 - 1),
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float32(): st.floats(width=32, allow_nan=False, allow_infinity=False),
    pa.float64(): st.floats(allow_nan=False, allow_infinity=False),
    **dict.fromkeys((pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())), TEXT),
    **dict.fromkeys((pa.binary(), pa.binary_view()), st.binary(max_size=20)),
    **dict.fromkeys((pa.date32(), pa.date64()), st.dates()),
    pa.timestamp("us"): st.datetimes(),
    **dict.fromkeys((pa.timestamp("ns", "UTC"), pa.timestamp("us", "+05:30")), TIMES),
    pa.time64("us"): st.times(),
    pa.duration("us"): st.timedeltas(dt.timedelta(-9999), dt.timedelta(9999)),
    pa.decimal128(9, 2): st.decimals(-1000, 1000, places=2),
}


def containers(inner):
    def of_one(kind, found):
        arrow_type, values = found[0], st.none() | found[1]
        if kind == "struct":
            return pa.struct({"a": arrow_type, 'b"': pa.int8()}), st.fixed_dictionaries({"a": values})
        if kind == "map":
            return pa.map_(pa.string(), arrow_type), st.dictionaries(TEXT, values, max_size=2)
        if kind == "fixed":
            return pa.list_(arrow_type, 2), st.lists(values, min_size=2, max_size=2)
        return kind(arrow_type), st.lists(values, max_size=3)

    return st.builds(of_one, st.sampled_from(["struct", "map", "fixed", pa.list_, pa.large_list, pa.list_view]), inner)


@st.composite
def tables(draw):
    arrow_type, values = draw(st.recursive(st.sampled_from(list(LEAVES.items())), containers, max_leaves=3))
    array = pa.array(draw(st.lists(st.none() | values, min_size=2, max_size=12)), arrow_type)
    start = draw(st.integers(0, len(array) - 1))
    return pa.table({"x": pa.chunked_array([array[start:], array[:start], array[1:2]])})


def written(s, values, *declared):
    s.write_sequence(file := io.BytesIO(), values, *declared)
    return file.getvalue()


@pytest.mark.parametrize("name", ["json", "msgpack", "cbor", "ubjson", "yaml"])
@given(table=tables(), sort_keys=st.sampled_from([False, False, True]))
def test_rows_are_written_as_their_python_values(name, table, sort_keys):
    s = by_name(name)(sort_keys=sort_keys)
    assert written(s, table) == written(s, table.to_pylist(maps_as_pydicts="strict"))


def test_frames_and_results_of_other_libraries(tmp_path):
    pandas, polars, duckdb = map(pytest.importorskip, ("pandas", "polars", "duckdb"))
    columns = {"a": [1, 2], "b": ["x", None]}
    frames = [polars.DataFrame(columns), duckdb.sql("select * from (values (1, 'x'), (2, null)) t(a, b)")]
    frames += [pandas.DataFrame(columns, index=index) for index in (None, [5, 3])]
    for frame in frames:
        for name in ("rows.ndjson.gz", "rows.msgpack", "rows.json"):
            shapeshift.write_file(tmp_path / name, frame)
            assert shapeshift.read_file(tmp_path / name) == [{"a": 1, "b": "x"}, {"a": 2, "b": None}]
    for index in (pandas.RangeIndex(3, 7, 2, name="n"), pandas.Index([3, 5], name="n")):
        assert written(JSON, pandas.DataFrame({"a": [1, 2]}, index)) == b'[{"a":1,"n":3},{"a":2,"n":5}]'
    for series in (pandas.Series([1, None], dtype="Int64"), polars.Series([1, None]), pa.chunked_array([[1], [None]])):
        assert written(JSON, series) == b"[1,null]"
    assert written(JSON, polars.Series([{"a": 1}, None])) == b'[{"a":1},null]'
    assert written(JSON, pandas.Series([1j, "a"])) == b'[[0.0,1.0],"a"]'


def test_json_is_written_as_what_it_holds():
    table = pa.table({"j": pa.array(['{"a": 1.10}', None]).cast(pa.json_()), "u": pa.array([bytes(16)] * 2, pa.uuid())})
    assert JSON.deserialize(written(JSON, table))[0] == {"j": {"a": 1.1}, "u": str(UUID(int=0))}
    assert b"1.10" in written(JSON, table)


@pytest.mark.parametrize(
    ("array", "error"),
    [
        (pa.array([1], pa.timestamp("ns")), SerializationError),
        (pa.array([2**62], pa.timestamp("us")), SerializationError),
        (pa.array([float("nan")]), SerializationError),
        (pa.array([[("a", 1), ("a", 2)]], pa.map_(pa.string(), pa.int8())), SerializationError),
        (pa.array([b"\xff"]).view(pa.string()), SerializationError),
        (pa.array(["{"]).cast(pa.json_()), SerializationError),
        (pa.array(["x" * 11]), SerializationError),
        (pa.array([(1, 2, 3)], pa.month_day_nano_interval()), TypeError),
    ],
    ids=lambda case: str(getattr(case, "type", "")),
)
def test_what_has_no_exact_form_is_an_error_that_names_its_column(array, error):
    table = pa.table({"outer": pa.StructArray.from_arrays([array], ["inner"])})
    with pytest.raises(error, match=r"outer\.inner"):
        written(JsonSerializer(limits=Limits(max_string_length=10)), table)


def test_a_record_type_gives_its_names_and_rules():
    @dataclass
    class Item:
        unit_price: Annotated[Decimal, Constraint(gt=0)]
        count: int = 1

    s = JsonSerializer(naming="camel")
    assert written(s, pa.table({"unit_price": [Decimal("2.5")]}), Item) == b'[{"unitPrice":2.5,"count":1}]'
    with pytest.raises(SerializationError, match=r"unitPrice: the value must be greater than 0 \(record 2\)"):
        written(s, pa.table({"unit_price": [1, 0]}), Item)


def test_a_stream_is_written_batch_by_batch():
    file, sizes = io.BytesIO(), []

    def batches():
        for _ in range(3):
            sizes.append(file.tell())
            yield pa.record_batch({"a": [1]})

    assert JSON.write_documents(file, pa.RecordBatchReader.from_batches(pa.schema({"a": pa.int64()}), batches())) == 3
    assert sizes == [0, 8, 16]


def test_the_asynchronous_calls_take_a_table():
    asyncio.run(JSON.write_documents_async(file := io.BytesIO(), pa.table({"a": [1, 2]})))
    assert file.getvalue() == b'{"a":1}\n{"a":2}\n'
