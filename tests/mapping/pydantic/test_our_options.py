"""Our options and marks inside a model, whether we or pydantic build it."""

import datetime as dt
import json
import types
from decimal import Decimal
from typing import Annotated, Any, Literal

import jsonschema
import pydantic
import pytest
from pydantic import BaseModel, Field

from shapeshift import Constraint, Epoch, Member, References, SerializationError, Surrogate, class_options
from shapeshift.json import JsonSerializer
from tests.support import read, refused, wire


class Inner(BaseModel):
    long_name: Annotated[int, Constraint(gt=0)] = 1
    blob: bytes = b"a"
    is_admin: bool = False


class Direct(BaseModel):
    inner_rows: list[Inner]


class WithInfo(Direct):
    @pydantic.field_validator("inner_rows", mode="before")
    @classmethod
    def seen(cls, rows, info):
        assert isinstance(rows[0], dict | Inner)
        return rows


class Whole(Direct):
    @pydantic.model_validator(mode="before")
    @classmethod
    def seen(cls, data):
        assert "inner_rows" in data
        return data


class InAUnion(BaseModel):
    inner_rows: list[Inner] | list[int]


@pytest.fixture(params=[Direct, WithInfo, Whole, InAUnion])
def outer(request):
    return request.param


def test_names_and_converters(make, outer):
    s = make(naming="camel", converters=[Surrogate(bytes, str, bytes.hex, bytes.fromhex)])
    value, plain = outer(inner_rows=[Inner(blob=b"\xff")]), {"longName": 1, "blob": "ff", "isAdmin": False}
    assert wire(s, value) == {"innerRows": [plain]}
    assert read(s, {"innerRows": [plain]}, outer) == value


def test_a_member_that_is_ignored_is_neither_written_nor_read(make, outer):
    s = make(members={Inner: {"is_admin": Member(ignore=True)}})
    assert "is_admin" not in wire(s, outer(inner_rows=[Inner(is_admin=True)]))["inner_rows"][0]
    assert read(s, {"inner_rows": [{"is_admin": True}]}, outer).inner_rows[0].is_admin is False


def test_our_constraint_holds_both_ways(s, outer):
    with refused("$.inner_rows[0].long_name", "greater than 0"):
        read(s, {"inner_rows": [{"long_name": "0"}]}, outer)
    with pytest.raises(SerializationError, match="greater than 0"):
        s.serialize(outer(inner_rows=[Inner(long_name=0)]))


def test_references(referring, outer):
    s, shared = referring(references=References.ALLOW_CYCLES), Inner()
    back = s.deserialize(s.serialize(outer(inner_rows=[shared, shared])), outer)
    assert back.inner_rows[0] is back.inner_rows[1] == shared


class Ring(BaseModel):
    next: "Ring | None" = None


def test_a_cycle_of_models(referring):
    s, ring = referring(references=References.ALLOW_CYCLES), Ring()
    ring.next = ring
    back = s.deserialize(s.serialize(ring, Ring), Ring)
    assert back.next is back


@pytest.mark.parametrize("outer", [Direct, WithInfo, Whole])
def test_every_fault(make, outer):
    with pytest.raises(SerializationError) as caught:
        read(make(errors="all"), {"inner_rows": [{"long_name": "x"}, {"is_admin": []}]}, outer)
    assert [str(error.path) for error in caught.value.errors] == [
        "$.inner_rows[0].long_name",
        "$.inner_rows[1].is_admin",
    ]


def test_a_mark_of_ours_goes_before_a_validator(s):
    class Stamp(BaseModel):
        at: Annotated[dt.datetime, Epoch("ms"), pydantic.AfterValidator(lambda at: at.replace(microsecond=0))]

    assert wire(s, read(s, {"at": 1500}, Stamp)) == {"at": 1000}


def test_a_member_that_a_serializer_would_write_anyway_is_refused(make):
    class Wrapped(Inner):
        @pydantic.model_serializer(mode="wrap")
        def around(self, handler):
            return handler(self)

    with pytest.raises(TypeError, match="cannot be honoured"):
        make(members={Inner: {"is_admin": Member(ignore=True)}}).contract(Wrapped)


class Account(BaseModel, from_attributes=True):
    user_name: str = ""
    is_admin: Annotated[bool, Member(ignore=True)] = False


def holding(declared):
    return pydantic.create_model("Holder", held=(declared, ...))


@pytest.mark.parametrize(
    "declared",
    [
        Annotated[Account, pydantic.PlainSerializer(lambda account: account)],
        Annotated[Account, pydantic.PlainValidator(Account.model_validate)],
        pydantic.Json[Account],
    ],
)
def test_a_member_that_pydantic_would_not_ignore_is_refused(make, declared):
    with pytest.raises(TypeError, match="cannot be honoured"):
        make().contract(holding(declared))


@pytest.mark.skipif(pydantic.VERSION.startswith(("2.11.", "2.12.")), reason="it reuses each class's validator")
def test_our_settings_follow_a_map_that_a_validator_has_moved(make):
    s, cls = make(naming="camel"), holding(Annotated[list[Account], pydantic.BeforeValidator(lambda one: [one])])
    for hidden in ("is_admin", "isAdmin"):
        assert read(s, {"held": {"userName": "a", hidden: True}}, cls).held == [Account(user_name="a")]
    assert s.from_plain(types.SimpleNamespace(is_admin=True), Account).is_admin is False


class Request(BaseModel):
    method: Literal["tools/list"] = "tools/list"
    id: int | None
    cursor: str | None = None
    limit: int | None = 10


def test_omit_none_keeps_a_null_that_is_not_the_default(make):
    value, expected = Request(id=None, limit=None), {"method": "tools/list", "id": None, "limit": None}
    assert wire(make(omit_none=True), value) == expected
    assert wire(make(classes={Request: class_options(omit_none=True)}), value) == expected


def test_omit_unset(make):
    s, value = make(omit_unset=True), Request(id=1, cursor=None)
    assert wire(s, [value]) == [value.model_dump(exclude_unset=True)]
    assert s.deserialize(s.serialize(value), Request).model_fields_set == {"id", "cursor"}


def test_a_tag_is_never_left_out(make):
    class Ping(BaseModel):
        method: Literal["ping"] = "ping"

    assert wire(make(omit_defaults=True), Request(id=1)) == {"method": "tools/list", "id": 1}
    assert wire(make(omit_unset=True), Ping(), Annotated[Ping | Request, Field(discriminator="method")]) == {
        "method": "ping"
    }


def test_the_schema_agrees_with_what_is_written():
    class Rich(BaseModel):
        price: Decimal
        span: dt.timedelta
        link: pydantic.AnyUrl
        text: pydantic.Json[list[int]]
        count: Annotated[int, Field(ge=0), pydantic.PlainSerializer(str, return_type=str)]
        wave: complex
        either: Inner | Decimal
        anything: Any

    s = JsonSerializer()
    value = Rich(
        price=1, span=dt.timedelta(400), link="a://b", text="[1]", count=1, wave=1j, either=Inner(), anything=b"a"
    )
    written, schema = json.loads(s.serialize(value)), s.json_schema(Rich)
    jsonschema.validate(written, schema)
    for name in ("price", "span", "count", "either"):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(written | {name: []}, schema)
