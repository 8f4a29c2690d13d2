"""Records from every format into columns."""

import dataclasses
import datetime as dt
import enum
import gzip
import io
import json
import random
import subprocess
import sys
import tracemalloc
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, NamedTuple

import pytest

import shapeshift
from shapeshift import Constraint, DecoderError, Epoch, LimitError, Limits, Member, References, SerializationError
from shapeshift.json import JsonSerializer
from shapeshift.known_formats import by_name
from shapeshift.msgpack import MsgPackSerializer

pa = pytest.importorskip("pyarrow")
JSON = JsonSerializer()


class Color(enum.Enum):
    RED = "red"
    BLUE = "blue"


@dataclass
class Line:
    sku: str
    quantity: int = 1


@dataclass
class Order:
    id: int
    at: dt.datetime
    color: Color
    lines: list[Line]
    prices: dict[str, float] = field(default_factory=dict)
    is_paid: bool | None = None


class Point(NamedTuple):
    x: int
    y: int


def orders(count):
    chance = random.Random(count)

    def text():
        return "".join(chance.choices('ab "\\\n\u00e9\U0001f600', k=chance.choice([1, 3, 40, 300])))

    def number():
        return chance.choice([-1, 1]) * chance.getrandbits(chance.randint(1, 63))

    def moment():
        zone = dt.timezone(dt.timedelta(minutes=chance.choice([0, 0, 90, -600])))
        return dt.datetime(1900, 1, 1, tzinfo=zone) + dt.timedelta(chance.randrange(10**5), 0, chance.getrandbits(35))

    return [
        Order(
            number(),
            moment(),
            chance.choice(list(Color)),
            [Line(text(), number()) for _ in range(chance.randint(1, 3))],
            {text(): chance.random() * 10.0 ** chance.randint(-30, 30) for _ in range(chance.randint(1, 3))},
            chance.choice([True, False, None]),
        )
        for _ in range(count)
    ]


def as_row(order):
    return dataclasses.asdict(order) | {"color": order.color.value, "prices": list(order.prices.items())}


def lines(*documents):
    return b"".join(line if type(line) is bytes else json.dumps(line).encode() + b"\n" for line in documents)


@pytest.mark.parametrize("name", ["json", "msgpack", "cbor", "ubjson", "yaml"])
@pytest.mark.parametrize("size", [None, 61])
def test_a_table_is_what_pyarrow_makes_of_the_records(name, size):
    s, records = by_name(name)(), orders(120)
    expected = pa.Table.from_pylist(list(map(as_row, records)), s.arrow_schema(Order)).to_pylist()
    for write in (s.write_documents, s.write_sequence):
        write(file := io.BytesIO(), records, Order)
        data = file.getvalue()
        source = data if size is None else [data[at : at + size] for at in range(0, len(data), size)]
        table = s.read_table(source, Order)
        table.validate(full=True)
        assert table.to_pylist() == expected


def test_every_day_and_some_offsets_are_counted_as_python_counts_them():
    days = [dt.date.fromordinal(day) for day in range(2, dt.date.max.toordinal(), 997)]
    days += [dt.date(year, 3, 1) - dt.timedelta(1) for year in (4, 100, 1900, 2000, 2023, 2024)]
    zone = dt.timezone(dt.timedelta(hours=-3, minutes=-30))
    rows = [(day, dt.datetime.combine(day, dt.time(23, 59, 1, day.day), zone)) for day in days]
    table = JSON.read_table(JSON.serialize(rows), tuple[dt.date, dt.datetime], "$")
    assert [tuple(row.values()) for row in table.to_pylist()] == rows
    JSON.write_sequence(file := io.BytesIO(), table)
    assert file.getvalue() == JSON.serialize([{"f0": day, "f1": at.astimezone(dt.UTC)} for day, at in rows])
    with pytest.raises(SerializationError, match="expected date"):
        JSON.read_table(b'["1900-02-29"]', tuple[dt.date])


def test_a_document_that_is_a_vector_gives_its_elements_unless_the_record_is_one():
    data = lines({"sku": "a"}, [{"sku": "b"}, {"sku": "c"}], [], {"sku": "d"})
    assert JSON.read_table(data, Line)["sku"].to_pylist() == list("abcd")
    assert JSON.read_table(data[13:], Line)["sku"].to_pylist() == list("bcd")
    assert JSON.read_table(b"[1,2]\n[3,4]", Point).to_pydict() == {"x": [1, 3], "y": [2, 4]}
    assert JSON.read_table(b"[1,2] 3", int).to_pydict() == {"value": [1, 2, 3]}
    assert JSON.read_table(b"", Line) == JSON.arrow_schema(Line).empty_table()


def test_a_path_leads_to_a_vector_or_has_wildcards_and_is_for_each_document():
    data = lines(*({"pages": [{"rows": [{"sku": name}]}, {"rows": [{"sku": name * 2}]}]} for name in "ab"))
    assert JSON.read_table(data, Line, "$.pages[1].rows")["sku"].to_pylist() == ["aa", "bb"]
    assert JSON.read_table(data, Line, "$.pages[*].rows[*]")["sku"].to_pylist() == ["a", "aa", "b", "bb"]


@pytest.mark.parametrize("rows", [1, 2, 100])
def test_a_bad_record_leaves_no_trace(rows):
    good = [JSON.to_plain(order, text=True) for order in orders(4)]
    whole = lines(good[0])
    bad = [good[1] | {"is_paid": 3}, whole[:-9] + b"\n", whole[:-1] + b" }\n", good[1] | {"id": 2**63}]
    data, errors = lines(*(line for pair in zip(bad, good, strict=True) for line in pair), bad[2]), []
    batches = list(JSON.read_batches(data, Order, on_error=lambda error, _: errors.append(error), rows=rows))
    clean = JSON.read_table(lines(*good), Order)
    assert pa.Table.from_batches(batches) == clean
    assert sum(len(batch["lines"].values) for batch in batches) == sum(len(order["lines"]) for order in good)
    assert [error.line for error in errors] == [1, 3, 5, 7, 9]
    assert str(errors[3]).startswith("$.id: the value does not fit a column of int64")


def test_a_bad_element_of_a_vector_is_one_bad_record():
    errors, data = [], json.dumps([{"sku": "a"}, {"sku": []}, {"sku": "c"}], indent=1)
    for s in (JSON, by_name("yaml")()):
        table = s.read_table(data.encode(), Line, on_error=lambda error, _: errors.append(str(error.path)))
        assert table["sku"].to_pylist() == ["a", "c"]
    assert errors == ["$[1].sku"] * 2


@pytest.mark.parametrize(
    "document",
    [
        b'{"sku": "a", "sku": "b"}',
        b'{"quantity": 1, "sku": "a", "quantity": 2}',
        b'{"sku": "a", "x": 1, "\\u0078": 2}',
        b'{"Sku": "a"}',
        b'{"sku": "abcdefghijklmnop"}',
        b'{"sku": "a", "$type": "Order"}',
        b'{"sku": "\xff"}',
        b'{"sku": "a", "quantity": 01}',
        b'{"sku": "a", "a": 1, "b": 2, "c": 3}',
    ],
)
def test_the_errors_are_those_of_records(document):
    s, data = JsonSerializer(limits=Limits(max_string_length=10, max_collection_length=3)), b'{"sku": "a"}\n' + document
    with pytest.raises((SerializationError, DecoderError)) as expected:
        list(s.iter_documents(data, Line))
    with pytest.raises(type(expected.value)) as found:
        s.read_table(data, Line)
    assert str(found.value) == str(expected.value)


def test_names_aliases_converters_and_constructors_apply():
    @dataclass
    class Reading:
        sensor_name: Annotated[str, Member(aliases=["name"])]
        at: Annotated[dt.datetime, Epoch()]
        level: Annotated[int, Constraint(ge=0)] = 5
        cache: Annotated[int, Member(ignore=True)] = 0

        def __post_init__(self):
            self.sensor_name = self.sensor_name.upper()

    s = JsonSerializer(naming="camel")
    table = s.read_table(lines({"sensorName": "a", "at": 0}, {"name": "b", "at": 60, "level": 1}), Reading)
    epoch = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
    assert table.to_pydict() == {"sensor_name": ["A", "B"], "at": [epoch, epoch.replace(minute=1)], "level": [5, 1]}


@pytest.mark.parametrize(
    ("declared", "value", "message"),
    [
        (dt.datetime, "2024-01-01T00:00:00", r"Constraint\(tz=False\)"),
        (Annotated[dt.datetime, Constraint(tz=False)], "2024-01-01T00:00:00Z", "must have no offset"),
        (dt.time, "10:00:00Z", r"Constraint\(tz=True\)"),
        (dt.timedelta, "P999999999D", "does not fit"),
        (Decimal, "0.0000000001", "9 after it"),
        (Decimal, "1e29", "29 digits before"),
        (Decimal, "1e999999999999", "does not fit"),
        (Decimal, "NaN", "does not fit"),
        (int, -(2**63) - 1, "int64"),
    ],
)
def test_a_value_is_exact_or_an_error_with_its_path(declared, value, message):
    holder = dataclasses.make_dataclass("Holder", [("all_of", dict[str, list[declared]])])
    with pytest.raises(SerializationError, match=message) as raised:
        JsonSerializer(naming="camel").read_table(b"\n" + lines({"allOf": {"k": [value]}}), holder)
    assert (str(raised.value.path), raised.value.line) == ("$.allOf.k[0]", 2)


def test_shared_objects_are_copied_into_their_rows():
    s, line = JsonSerializer(references=References.ALLOW_CYCLES), Line("a")
    assert s.read_table(s.serialize([line, line]), Line)["sku"].to_pylist() == ["a", "a"]


def test_a_batch_ends_before_its_offsets_could_overflow(monkeypatch):
    monkeypatch.setattr("shapeshift.tables.layout.ENOUGH", 1000)
    for s in (JSON, MsgPackSerializer()):
        s.write_documents(file := io.BytesIO(), [Line("x" * 100)] * 35, Line)
        assert [len(chunk) for chunk in s.read_table(file.getvalue(), Line)["sku"].chunks] == [10, 10, 10, 5]


def test_batches_are_read_as_they_are_asked_for():
    def peak(count):
        chunks = (lines(*[{"sku": "x" * 500}] * 100) for _ in range(count))
        tracemalloc.start()
        assert sum(map(len, JSON.read_batches(chunks, Line, rows=200))) == 100 * count
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    assert peak(8) * 1.5 > peak(60)


def test_a_file_is_read_by_its_name_and_an_error_has_that(tmp_path):
    path = tmp_path / "lines.ndjson.gz"
    path.write_bytes(gzip.compress(lines({"sku": "a"}, {"sku": "b", "other": 1})))
    assert len(shapeshift.read_table(str(path), Line)) == 2
    with pytest.raises(SerializationError, match=r"lines\.ndjson\.gz:2: \$\.other"):
        shapeshift.read_batches(path, Line, unknown="error").read_all()
    with pytest.raises(LimitError):
        shapeshift.read_table(path, Any, limits=Limits(max_collection_length=1))
    with pytest.raises(ValueError, match="rows must be"):
        shapeshift.read_batches(path, Line, rows=0)


@pytest.mark.once
def test_without_pyarrow_the_error_names_the_extra():
    code = "import sys, shapeshift; sys.modules['pyarrow'] = None; shapeshift.read_table('rows.json', int)"
    assert "the extra arrow" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


@pytest.mark.parametrize("first", [b"[INFO] start", b'[{"sku": 1}]'])
def test_a_first_line_that_starts_as_a_vector_is_one_bad_line(first):
    errors = []
    table = JSON.read_table(
        first + b'\n{"sku": "a"}\n[oops\n', Line, on_error=lambda error, _: errors.append(error.line)
    )
    assert (table["sku"].to_pylist(), errors) == (["a"], [1, 3])
