"""`to_plain` and `from_plain`."""

import collections
import datetime as dt
import enum
import pathlib
import types
import uuid
import zoneinfo
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

import pydantic
import pytest
import sqlalchemy
from hypothesis import given
from sqlalchemy import orm
from starlette.datastructures import QueryParams
from werkzeug.datastructures import MultiDict

from shapeshift import Constraint, Limits, References, Surrogate, Tagged, TypeMode, Value, from_plain, to_plain
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests import strategies
from tests.support import assert_same, refused

Colour = enum.Enum("Colour", {"RED": "red"})


@dataclass
class Line:
    unit_price: Decimal
    tags: list[str] = field(default_factory=list)


@dataclass
class Order:
    id: uuid.UUID
    placed: dt.datetime
    lines: list[Line]
    signature: bytes
    counts: dict[int, tuple[Colour, dt.timedelta]]


NOON = dt.datetime(2024, 3, 1, 12, tzinfo=dt.UTC)
ORDER = Order(uuid.UUID(int=1), NOON, [Line(Decimal("1.10"), ["a"])], b"\xff", {7: (Colour.RED, dt.timedelta(1))})


def test_both_forms():
    assert_same(
        to_plain(ORDER),
        {
            "id": ORDER.id,
            "placed": NOON,
            "lines": [{"unit_price": Decimal("1.10"), "tags": ["a"]}],
            "signature": b"\xff",
            "counts": {7: ["red", dt.timedelta(1)]},
        },
    )
    as_json = JsonSerializer().deserialize(JsonSerializer().serialize(ORDER))
    as_json["lines"][0]["unit_price"] = "1.10"
    assert_same(to_plain(ORDER, text=True), as_json)


@given(strategies.typed_values)
def test_either_form_reads_back(typed):
    declared, value = strategies.build(typed[0]), typed[1]
    s = JsonSerializer(allow_nan=True)
    for text in (False, True):
        assert_same(s.from_plain(s.to_plain(value, declared, text=text), declared), value)


@given(strategies.typed_values)
def test_text_is_what_json_would_give(typed):
    declared, value = strategies.build(typed[0]), typed[1]
    s = JsonSerializer(allow_nan=True)
    if "Decimal" not in repr(s.to_plain(value, declared)):
        assert_same(s.to_plain(value, declared, text=True), s.deserialize(s.serialize(value, declared)))


def test_text_refuses_what_json_does():
    assert to_plain([float("inf")]) == [float("inf")]
    with refused("$[0]", "JSON has no inf"):
        to_plain([float("inf")], text=True)
    with refused("$.a", "lone surrogate"):
        to_plain({"a": "\ud800"}, text=True)


def test_the_options_apply():
    s = MsgPackSerializer(naming="camel", omit_defaults=True, unknown="error")
    assert s.to_plain(Line(Decimal(1))) == {"unitPrice": Decimal(1)}
    with refused("$[0].unit_price", 'did you mean "unitPrice"?'):
        s.from_plain([{"unit_price": 1}], list[Line])
    with refused("$.a[1]", "at least 1"):
        from_plain({"a": [1, 0]}, dict[str, list[Annotated[int, Constraint(ge=1)]]])
    with refused("$[0]", "max_string_length"):
        s.replace(limits=Limits(max_string_length=2)).from_plain(["abc"], list[str])


@dataclass
class Cat:
    name: str


@dataclass
class Dog:
    name: str


class Point(NamedTuple):
    x: int
    seen: list[int]


class Entry(TypedDict):
    cat: Cat


@pytest.mark.parametrize(
    ("value", "declared"),
    [
        (ORDER, Order),
        ([Dog("a"), Cat("b")], list[Cat | Dog]),
        ([Dog("a")], list[Annotated[Cat | Dog, Tagged("kind")]]),
        ({"cat": Cat("a")}, Entry),
        (Point(1, [2]), Point),
        ({Colour.RED: 1}, dict[Colour, int]),
        ({(1, 2): "a"}, dict[tuple[int, int], str]),
        ({1: 1, "a": 2}, dict[int | str, int]),
        ({NOON.date(): {1}}, dict[dt.date, set[int]]),
        ([(1,), [2]], list[list[int] | tuple[int, ...]]),
        ([Decimal("1.5"), 1.5], list[float | Decimal]),
        ([NOON.date(), "2024-03-01"], list[str | dt.date]),
        ([b"a", "YQ=="], list[str | bytes]),
        (Colour.RED, Literal[Colour.RED]),
        ((1j, pathlib.PurePosixPath("a"), bytearray(b"a")), tuple[complex, pathlib.PurePosixPath, bytearray]),
        (collections.OrderedDict(b=collections.deque([1])), collections.OrderedDict[str, collections.deque[int]]),
        ({"a": [NOON, Decimal("1.0"), b"a", {1: None}]}, Any),
    ],
)
def test_a_value_that_is_of_its_declared_type_already(value, declared):
    assert_same(from_plain(value, declared), value)
    assert_same(from_plain(to_plain(value, declared), declared), value)


def test_a_zone_and_a_secret_stay_what_they_are():
    @dataclass
    class Login:
        password: pydantic.SecretStr

    moment = NOON.astimezone(zoneinfo.ZoneInfo("Asia/Tokyo"))
    assert from_plain(to_plain(moment), dt.datetime).tzinfo is moment.tzinfo
    login = Login(pydantic.SecretStr("a"))
    assert from_plain(login, Login) == from_plain(vars(login), Login) == login
    with refused("$.password", "is a secret"):
        to_plain(login)


@pytest.mark.parametrize(
    ("data", "declared", "path", "reason"),
    [
        ({"name": NOON}, Cat, "$.name", "expected str, found datetime"),
        ([NOON], list[dt.date], "$[0]", "no date equals this one"),
        ([NOON.date()], list[dt.datetime], "$[0]", "expected datetime, found date"),
        ([Cat(1)], list[Cat], "$[0].name", "expected str, found int"),
        ([Dog("a")], list[Cat], "$[0]", "expected Cat, found Dog; pass attributes=True"),
        ({"name": object()}, Cat, "$.name", "expected str, found object"),
        ({"name": Colour.RED}, Cat, "$.name", "expected str, found Colour"),
        ("abc", list[str], "$", "expected list, found a string"),
        ([True], list[int], "$[0]", "expected int, found a boolean"),
        ({1: 2}, dict[str, int], "$", "expected a string for a key"),
    ],
)
def test_what_does_not_fit(data, declared, path, reason):
    with refused(path, reason):
        from_plain(data, declared)


def test_other_mappings_and_sequences():
    data = types.MappingProxyType({"unit_price": 2, "tags": ("a", "b"), "other": object()})
    assert from_plain(data, Line) == Line(Decimal(2), ["a", "b"])
    assert from_plain(collections.ChainMap({"a": range(2)}, {"b": {3}})) == {"a": [0, 1], "b": [3]}
    assert from_plain({"a": [Cat("b")], "c": Colour.RED}) == {"a": [{"name": "b"}], "c": "red"}
    assert from_plain({"a": NOON}, Value).plain() == {"a": NOON}


def test_converters_and_hooks_run():
    s = JsonSerializer(converters=[Surrogate(Cat, str, lambda cat: cat.name, Cat)])
    assert s.to_plain([Cat("a")]) == ["a"]
    assert s.from_plain(["a", Cat("b")], list[Cat]) == [Cat("a"), Cat("b")]
    hooked = JsonSerializer(on_deserialize=lambda data, cls, _: Cat("hooked") if cls is Cat else NotImplemented)
    assert hooked.from_plain([{"name": "a"}], list[Cat]) == [Cat("hooked")]
    typed = JsonSerializer(type_mode=TypeMode.AGGRESSIVE, types=[Cat])
    assert_same(typed.from_plain(typed.to_plain([Cat("a"), (1, NOON)])), [Cat("a"), (1, NOON)])


@pytest.mark.parametrize("declared", [Any, dict[str, list[Any]], dict[str, list[list[int]]]])
def test_no_mutable_container_is_shared(declared):
    data = {"a": [[1], []]}
    for copy in (from_plain(data, declared), to_plain(data, declared)):
        assert copy == data
        assert not {id(copy), id(copy["a"]), *map(id, copy["a"])} & {id(data), id(data["a"]), *map(id, data["a"])}
    assert from_plain(ORDER, Order).lines[0].tags is not ORDER.lines[0].tags


@dataclass
class Query:
    name: str
    tags: list[str] = field(default_factory=list)
    days: set[dt.date] | None = None


@pytest.mark.parametrize("make", [MultiDict, QueryParams])
def test_the_repeated_keys_of_a_query(make):
    assert from_plain(make([("name", "a"), ("tags", "b")]), Query) == Query("a", ["b"])
    query = make([("tags", "b"), ("name", "a"), ("tags", "c"), ("days", "2024-03-01")])
    assert from_plain(query, Query) == Query("a", ["b", "c"], {NOON.date()})
    assert from_plain(query) == {"tags": ["b", "c"], "name": "a", "days": "2024-03-01"}
    with refused("$.name", "expected str, found 2 values for one key"):
        from_plain(make([("name", "a"), ("name", "b")]), Query)


def test_attributes_of_rows():
    class Base(orm.DeclarativeBase):
        pass

    class PetRow(Base):
        __tablename__ = "pets"
        name: orm.Mapped[str] = orm.mapped_column(primary_key=True)
        owner_id: orm.Mapped[int] = orm.mapped_column(sqlalchemy.ForeignKey("owners.id"))

    class OwnerRow(Base):
        __tablename__ = "owners"
        id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
        password: orm.Mapped[str]
        own_pets: orm.Mapped[list[PetRow]] = orm.relationship()

    @dataclass
    class Owner:
        id: int
        own_pets: list[Cat]
        note: str = ""

    engine = sqlalchemy.create_engine("sqlite://")
    Base.metadata.create_all(engine)
    s = JsonSerializer(naming="camel", unknown="error")
    with orm.Session(engine) as session:
        session.add(OwnerRow(id=1, password="x", own_pets=[PetRow(name="a")]))
        session.commit()
        assert s.from_plain(session.get(OwnerRow, 1), Owner, attributes=True) == Owner(1, [Cat("a")])
        rows = session.execute(sqlalchemy.select(PetRow.owner_id, PetRow.name)).all()
        assert s.from_plain(rows, list[Cat], attributes=True) == [Cat("a")]
    engine.dispose()
    with refused("$", 'missing required member "ownPets"'):
        s.from_plain(types.SimpleNamespace(id=1), Owner, attributes=True)


@dataclass
class Room:
    name: str
    doors: "list[Room]"


def cycles():
    room, data, row = Room("a", []), {"name": "a", "doors": []}, types.SimpleNamespace(name="a", doors=[])
    for owner, doors in ((room, room.doors), (data, data["doors"]), (row, row.doors)):
        doors += [owner, owner]
    return room, data, row


@pytest.mark.parametrize("data", cycles(), ids=["instance", "dict", "row"])
def test_a_cycle_is_an_error_or_is_kept(data):
    with refused(None, "cycle"):
        from_plain(data, Room, attributes=True)
    s = JsonSerializer(references=References.ALLOW_CYCLES)
    room = s.from_plain(data, Room, attributes=True)
    assert room.doors[0] is room.doors[1] is room is not data


def test_references_are_spelled_as_in_json():
    s, room = JsonSerializer(references=References.ALLOW_CYCLES), cycles()[0]
    with refused(None, "cycle"):
        to_plain(room)
    plain = s.to_plain(room, Room, text=True)
    assert plain == JsonSerializer().deserialize(s.serialize(room, Room))
    back = s.from_plain(plain, Room)
    assert back.doors[1] is back
    shared = ["a"]
    assert s.from_plain(s.to_plain({"retired": shared, "unit_price": 1, "tags": shared}), Line).tags == shared
    with refused("$", "has no definition"):
        s.from_plain([{"$ref": "1"}])


def test_null_reads_as_nan_where_it_does_in_json():
    s = JsonSerializer(nan_as_null=True)
    plain = s.to_plain([float("nan"), 1.0], list[float], text=True)
    assert repr(s.from_plain(plain, list[float])) == repr(s.deserialize(b"[null,1.0]", list[float])) == "[nan, 1.0]"
    assert repr(s.to_plain([float("nan")], list[float])) == "[nan]"


def test_a_trial_adds_nothing_that_a_limit_counts():
    s = JsonSerializer(limits=Limits(max_depth=1, max_string_length=2))
    assert s.to_plain(["hi"], list[dt.date | str]) == ["hi"]
