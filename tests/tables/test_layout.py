"""The column of each type, which other libraries must take and which must be written back as it was."""

import dataclasses
import datetime as dt
import enum
import io
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal, NotRequired, TypedDict
from uuid import UUID

import msgspec
import pydantic
import pytest

from shapeshift import (
    UNSET,
    CollectUnknown,
    Constraint,
    Epoch,
    Exclude,
    Float32,
    Int8,
    Member,
    SerializationError,
    Tagged,
    UInt64,
    Unset,
)
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer

pa = pytest.importorskip("pyarrow")
JSON = JsonSerializer()
TEXTS, HELD = pa.dictionary(pa.int32(), pa.string()), pa.json_()


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5


class Rights(enum.Flag):
    READ = 1
    WRITE = 2


@dataclass
class Cat:
    name: str
    size: int
    lives: int = 9


@dataclass
class Dog:
    name: str
    size: str


@dataclass
class Node:
    label: str
    children: list["Node"]


@dataclass
class Empty:
    pass


@dataclass
class Spread:
    dog: Annotated[Dog | None, Member(flatten=True)]
    rest: Annotated[dict[str, int], CollectUnknown()] = field(default_factory=dict)
    age: int | Unset = UNSET


class Partial(TypedDict):
    a: NotRequired[int]


class Model(pydantic.BaseModel, extra="allow"):
    price: Annotated[Decimal, pydantic.Field(max_digits=6, decimal_places=2)]
    at: pydantic.NaiveDatetime
    token: Annotated[pydantic.SecretStr, pydantic.Field(exclude=True)] = None


class Struct(msgspec.Struct):
    at: Annotated[dt.datetime, msgspec.Meta(tz=False)]
    count: int | msgspec.UnsetType = msgspec.UNSET


def struct(**fields):
    return pa.struct(fields)


NOON, NAIVE = dt.datetime(2024, 2, 29, 12), pa.timestamp("us")
PETS = {"name": pa.string(), "size": HELD, "lives": pa.int64()}
DOG = struct(name=pa.string(), size=pa.string())
CASES = [
    (Int8, pa.int8(), -128),
    (UInt64, pa.uint64(), 2**64 - 1),
    (Float32, pa.float32(), 0.5),
    (bytes, pa.binary(), b"\xff"),
    (None, pa.null(), None),
    (list[UUID], pa.list_(pa.string()), [UUID(int=2**127 + 5)]),
    (Annotated[dt.datetime, Epoch("ms")], pa.timestamp("us", "UTC"), NOON.replace(tzinfo=dt.UTC)),
    (Annotated[dt.datetime, Constraint(tz=False)], NAIVE, NOON),
    (dt.time, pa.time64("us"), dt.time(1, 2, 3, 4)),
    (dt.timedelta, pa.duration("us"), dt.timedelta(-1, 2, 3)),
    (Decimal, pa.decimal128(38, 9), Decimal("-1.5")),
    (Annotated[Decimal, Constraint(multiple_of=Decimal("1e-20"))], pa.decimal128(38, 20), Decimal("1e-20")),
    (Annotated[Decimal, Constraint(gt=-(10**35), lt=10**35)], pa.decimal128(38, 3), Decimal(10**35 - 1)),
    (Annotated[Decimal, Constraint(multiple_of=Decimal("1e-50"))], HELD, Decimal("1e-50")),
    (Annotated[Decimal, pydantic.Field(max_digits=12)], pa.decimal128(38, 12), Decimal("0.123456789012")),
    (Fraction, pa.string(), Fraction(1, 3)),
    (complex, HELD, 1j),
    (Literal["a", "b", None], TEXTS, "b"),
    (Literal["a", 1], HELD, 1),
    (Level, pa.dictionary(pa.int32(), pa.int64()), Level.HIGH),
    (Rights, pa.int64(), Rights.READ | Rights.WRITE),
    (set[str], pa.list_(pa.string()), {"a", "b"}),
    (
        dict[dt.date, list[Level]],
        pa.map_(pa.date32(), pa.list_(pa.dictionary(pa.int32(), pa.int64()))),
        {NOON.date(): []},
    ),
    (Any, HELD, {"a": [1, None]}),
    (int | str, HELD, "1"),
    (Empty, HELD, Empty()),
    (Node, struct(label=pa.string(), children=pa.list_(HELD)), Node("a", [Node("b", [Node("c", [])])])),
    (Cat | Dog, struct(**{"$type": TEXTS}, **PETS), Dog("a", "big")),
    (Annotated[Cat | Dog, Tagged("kind")], struct(kind=TEXTS, **PETS), Cat("a", 3)),
    (Annotated[Cat | Dog, Tagged.pair()], struct(**{"$type": TEXTS}, **PETS), Cat("a", 3)),
    (Annotated[Cat, Exclude("lives")], struct(name=pa.string(), size=pa.int64()), Cat("a", 3)),
    (Spread, struct(dog=DOG, age=pa.int64(), rest=pa.map_(pa.string(), pa.int64())), Spread(Dog("a", "b"), {"x": 1})),
    (Partial, struct(a=pa.int64()), {}),
    (Struct, struct(at=NAIVE, count=pa.int64()), Struct(NOON)),
    (
        Model,
        struct(price=pa.decimal128(6, 2), at=NAIVE, model_extra=pa.map_(pa.string(), HELD)),
        Model(price=Decimal("1.25"), at=NOON, other=[1]),
    ),
]


def holder_of(declared):
    return dataclasses.make_dataclass("Holder", [("item", declared)])


def through_parquet(table):
    from pyarrow import parquet

    parquet.write_table(table, file := io.BytesIO())
    return parquet.read_table(file)


@pytest.mark.parametrize(("declared", "arrow_type", "value"), CASES, ids=lambda case: str(case)[:30])
def test_a_type_has_one_column_that_others_take_and_that_is_written_back(declared, arrow_type, value):
    polars, duckdb = pytest.importorskip("polars"), pytest.importorskip("duckdb")
    holder = holder_of(declared)
    for s in (JSON, MsgPackSerializer()):
        table = s.read_table(s.serialize([holder(value)], list[holder]), holder)
        table.validate(full=True)
        assert table.schema == s.arrow_schema(holder) == pa.schema([("item", arrow_type)])
        assert len(table.to_pandas()) == len(duckdb.from_arrow(table).to_arrow_table()) == 1
        for other in (table, through_parquet(table), polars.DataFrame(table)):
            s.write_sequence(file := io.BytesIO(), other, holder)
            assert s.deserialize(file.getvalue(), list[holder]) == [holder(value)]


def test_the_members_that_a_case_lacks_are_null():
    data = b'{"name": "a", "size": 3, "kind": "Cat"} {"kind": "Dog", "name": "b", "size": "big"}'
    assert JSON.read_table(data, Annotated[Cat | Dog, Tagged("kind")]).to_pylist() == [
        {"kind": "Cat", "name": "a", "size": "3", "lives": 9},
        {"kind": "Dog", "name": "b", "size": '"big"', "lives": None},
    ]


def test_the_tag_decides_the_case_whatever_columns_there_are():
    @dataclass
    class Bird:
        name: str
        size: int
        wings: int = 2

    JSON.write_documents(file := io.BytesIO(), pa.table({"$type": ["Bird"], "name": ["a"], "size": [1]}), Cat | Bird)
    assert JSON.deserialize(file.getvalue(), Cat | Bird) == Bird("a", 1)
    with pytest.raises(SerializationError, match="no such member"):
        JSON.write_documents(file, pa.table({"$type": ["Cat"], "name": ["a"], "size": [1], "wings": [3]}), Cat | Bird)


def test_json_with_other_names_is_not_dropped():
    table = JsonSerializer(naming="pascal").read_table(b'{"Label":"a","Children":[{"Label":"b","Children":[]}]}', Node)
    with pytest.raises(SerializationError, match="the naming that the table was read with"):
        JsonSerializer(naming="upper_snake", unknown="error").write_documents(io.BytesIO(), table, Node)


def test_an_enum_that_makes_members_adds_to_its_dictionary_only_for_good_records():
    class Open(enum.StrEnum):
        A = "a"

        @classmethod
        def _missing_(cls, value):
            member = str.__new__(cls, value)
            member._name_ = member._value_ = value
            return member

    table = JSON.read_table(b'["b", 1]\n["c", 1e30]\n["a", 2]', tuple[Open, int], on_error=lambda *_: None)
    assert table["f0"].to_pylist() == ["b", "a"]
    assert table["f0"].chunk(0).dictionary.to_pylist() == ["a", "b"]


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        (pydantic.SecretStr, "Holder.item: SecretStr is a secret"),
        (list[int | pydantic.SecretStr], "is a secret"),
        (int | None | Unset, "Holder.item may be None or unset"),
    ],
)
def test_a_type_that_a_column_would_betray_is_refused(declared, message):
    with pytest.raises(TypeError, match=message):
        JSON.arrow_schema(holder_of(declared))
