"""What pydantic says of a class holds, also where we would say otherwise."""

import dataclasses
import datetime as dt
import enum
import json
from decimal import Decimal
from typing import Annotated, Any, Literal

import annotated_types
import pydantic
import pytest
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Json, StringConstraints, Tag
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticUseDefault
from typing_extensions import TypedDict

from shapeshift import SerializationError, msgpack, yaml
from shapeshift.json import JsonSerializer
from tests.support import read, refused, wire

JSON = JsonSerializer()


def model(declared, default=..., **config):
    return pydantic.create_model("Drawn", __config__=ConfigDict(**config), b=(declared, default))


class Status(enum.Enum):
    OPEN = "open"


@pytest.mark.parametrize(
    ("cls", "given"),
    [
        (model(bytes), "blue"),
        (model(bytes, val_json_bytes="hex", ser_json_bytes="hex"), "deadbeef"),
        (model(dt.timedelta, ser_json_timedelta="float"), 1.5),
        (model(Decimal), "1.50"),
        (model(Any), {"a": [1.0]}),
        (model(float, ser_json_inf_nan="strings"), "Infinity"),
        (model(dt.date | str), "2024-03-01"),
        (model(Status, strict=True, use_enum_values=True), "open"),
    ],
)
def test_json_is_read_and_written_as_pydantic_does(cls, given):
    text = json.dumps({"b": given})
    value = JSON.deserialize(text, cls)
    assert repr(value) == repr(cls.model_validate_json(text))
    assert JSON.serialize(value).decode() == value.model_dump_json()


def test_what_is_under_any_is_written_as_pydantic_does():
    @dataclasses.dataclass
    class Cost:
        amount: Decimal

    value = model(Any)(b=[b"blue", dt.timedelta(400), (Cost(Decimal("1.0")),), {1: {2}}, model(bytes)(b=b"a"), 1j])
    assert JSON.serialize(value).decode() == value.model_dump_json()
    with refused("$.b[0]", "secret"):
        JSON.serialize(model(Any)(b=[pydantic.SecretStr("hunter2")]))


def test_the_two_modes(s):
    cls = model(dt.date | str)
    assert read(s, {"b": "2024-03-01"}, cls).b == dt.date(2024, 3, 1)
    assert s.from_plain({"b": "2024-03-01"}, cls).b == "2024-03-01"
    strict = model(dt.date, strict=True)
    assert read(s, {"b": "2024-03-01"}, strict).b == dt.date(2024, 3, 1)
    with refused("$.b"):
        s.from_plain({"b": "2024-03-01"}, strict)


def test_a_number_keeps_its_digits():
    digits = "0." + "123456789" * 4
    for declared in (Decimal, Decimal | float, Annotated[Decimal, pydantic.BeforeValidator(lambda value: value)]):
        assert JSON.deserialize(f'{{"b":{digits}}}', model(declared)).b == Decimal(digits)


@dataclasses.dataclass
class Login:
    user_name: str
    password: str

    @pydantic.field_validator("user_name")
    @classmethod
    def lowered(cls, name):
        return name.lower()

    @pydantic.field_serializer("password")
    def masked(self, _):
        return "***"


class Place(TypedDict):
    post_code: str


class Visit(BaseModel, alias_generator=to_camel, extra="forbid"):
    login: Login
    place: Place


@pytest.mark.skipif(pydantic.VERSION.startswith("2.10."), reason="its alias generator does not reach a dataclass")
def test_a_dataclass_and_a_typed_dict_within_a_model(s):
    plain = {"login": {"userName": "ANN", "password": "p"}, "place": {"postCode": "1"}}
    visit = read(s, plain, Visit)
    assert visit == Visit.model_validate(plain)
    assert wire(s, visit) == visit.model_dump(by_alias=True) != plain
    with refused("$.place.other"):
        read(s, plain | {"place": {"postCode": "1", "other": 1}}, Visit)


class Small(BaseModel):
    size: int


class Large(BaseModel):
    size: int


def by_size(value):
    return "large" if (value["size"] if isinstance(value, dict) else value.size) > 9 else "small"


SIZED = Annotated[Annotated[Small, Tag("small")] | Annotated[Large, Tag("large")], Discriminator(by_size)]


def test_a_function_chooses_the_case(s):
    assert read(s, {"b": {"size": 10}}, model(SIZED)).b == read(s, {"size": 10}, SIZED) == Large(size=10)
    assert wire(s, Large(size=10), SIZED) == {"size": 10}


@pytest.mark.parametrize("around", [{}, {"validate_default": True}])
def test_a_value_has_a_tag_only_if_pydantic_would_read_another(s, around):
    cls = model(tuple[list[Small | Large], list[dt.date | str]], ([], []), **around)
    value = cls(b=([Small(size=1), Large(size=1)], [dt.date(2024, 3, 1), "2024-03-01", "soon"]))
    tagged = [{"$type": "Large", "size": 1}, {"$t": "str", "$v": "2024-03-01"}]
    assert wire(s, value)["b"] == [[{"size": 1}, tagged[0]], ["2024-03-01", tagged[1], "soon"]]
    assert read(s, {"b": [[], tagged[1:]]}, cls).b == ([], ["2024-03-01"])
    assert s.deserialize(s.serialize(value), cls) == value


def test_what_would_not_read_back_is_written_so_that_it_does(s):
    for value in (model(Json[list[int]])(b="[1]"), model(dict[tuple[int, int], int])(b={(1, 2): 3})):
        assert s.deserialize(s.serialize(value), type(value)) == value


def test_a_default_that_is_not_of_its_type(s):
    assert wire(s, model(Status | None, "open")()) == {"b": "open"}
    assert wire(s, model(list[Status], ["open"])()) == {"b": ["open"]}
    assert wire(s, model(tuple[int, ...], [1])()) == {"b": [1]}
    assert wire(s, model(int, "unknown")()) == {}
    with refused("$.b", "expected int"):
        s.serialize(model(int).model_construct(b="1"))


def test_a_constraint_is_of_the_input(s):
    assert read(s, {"b": "ab"}, model(Annotated[str, StringConstraints(to_upper=True, pattern="^[a-z]+$")])).b == "AB"


def test_a_member_is_not_read_by_a_name_that_the_model_hides(s):
    cls = model(bool, Field(False, validation_alias="x-internal"))
    assert read(s, {"b": True}, cls).b is False


def test_a_predicate_holds_both_ways_and_runs_once(s):
    seen = []
    cls = model(Annotated[int, annotated_types.Predicate(lambda number: seen.append(number) or number > 0)])
    assert read(s, {"b": 1}, cls).b == 1 and seen == [1]
    with refused("$.b"):
        read(s, {"b": 0}, cls)
    with refused("$.b", "predicate"):
        s.serialize(cls.model_construct(b=0))


def test_a_validator_may_ask_for_the_default(s):
    def or_default(value):
        if value is None:
            raise PydanticUseDefault
        return value

    assert read(s, {"b": None}, model(Annotated[int, pydantic.BeforeValidator(or_default)], 5)).b == 5


def test_an_instance_is_whole(s):
    class Full(BaseModel, extra="allow"):
        first: int
        rows: list[list[int]] = [[1]]
        _double: int = 0

        @pydantic.field_validator("rows")
        @classmethod
        def scaled(cls, rows, info):
            return [[info.data["first"] * item for item in row] for row in rows]

        def model_post_init(self, context):
            self._double = 2 * self.first

    for plain in ({"first": "2", "other": 3}, {"rows": [[2]], "first": 3}):
        ours, theirs = read(s, plain, Full), Full.model_validate(plain)
        assert ours.__getstate__() == theirs.__getstate__()
    assert read(s, {"first": 1}, Full).rows[0] is not read(s, {"first": 1}, Full).rows[0]


def test_settings_keep_what_the_environment_gives(s, monkeypatch):
    settings = pytest.importorskip("pydantic_settings")

    class Database(BaseModel):
        host: str = "localhost"
        port: int = 1

    class Settings(settings.BaseSettings, env_nested_delimiter="__"):
        database: Database

    monkeypatch.setenv("DATABASE__PORT", "9")
    assert read(s, {"database": {"host": "h"}}, Settings).database == Database(host="h", port=9)


def test_an_error_does_not_repeat_a_secret(s):
    secret = pydantic.Secret[Literal["a"]]
    for plain, declared in (("hunter2", secret), ({"b": "hunter2"}, model(secret))):
        with pytest.raises(SerializationError) as caught:
            read(s, plain, declared)
        assert "hunter2" not in str(caught.value)
        assert caught.value.__context__ is None


class Sighting(BaseModel):
    at: dt.datetime
    aware: pydantic.AwareDatetime
    daily: dt.time
    either: list[dt.datetime | int]


class WrappedSighting(Sighting):
    @pydantic.model_validator(mode="before")
    @classmethod
    def unchanged(cls, data):
        return data


@pytest.mark.parametrize("cls", [Sighting, WrappedSighting])
@pytest.mark.parametrize("format_", [JSON, msgpack, yaml])
@pytest.mark.parametrize("seconds", [-2670, 1172, 1172.5, 3600])
def test_an_offset_keeps_its_seconds(cls, format_, seconds):
    at = dt.datetime(1930, 1, 1, tzinfo=dt.timezone(dt.timedelta(seconds=seconds)))
    value = cls(at=at, aware=at, daily=at.timetz(), either=[at, 1])
    back = format_.deserialize(format_.serialize(value), cls)
    assert back == value
    assert back.at.utcoffset() == back.daily.utcoffset() == at.utcoffset()
