"""`Exclude` and `Only`."""

import pickle
import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, TypedDict

import attrs
import jsonschema
import msgspec
import pydantic
import pytest

from shapeshift import (
    CollectUnknown,
    Converter,
    Exclude,
    Member,
    Only,
    References,
    SerializationError,
    Surrogate,
    Tagged,
    computed,
    json,
    msgpack,
    positional,
)
from shapeshift.json import JsonSerializer
from shapeshift.toml import TomlSerializer
from shapeshift.yaml import YamlSerializer
from tests.support import EVERY_FORMAT, wire

FORMATS = EVERY_FORMAT | {"yaml": YamlSerializer, "toml": TomlSerializer}
PLAIN = JsonSerializer()
HIDDEN = Exclude("password")


@dataclass(frozen=True)
class User:
    id: int
    password: Annotated[str, Member("pw", aliases=["pass"])] = "unset"


@attrs.define
class AttrsUser:
    id: int
    password: str = "unset"


class PlainUser:
    def __init__(self, id: int, password: str = "unset"):
        self.id, self.password = id, password


class StructUser(msgspec.Struct, rename={"password": "pw"}):
    id: int
    password: str = "unset"


class ModelUser(pydantic.BaseModel, extra="allow", validate_by_name=True):
    id: int
    password: str = pydantic.Field("unset", alias="pw")


class ValidatedUser(pydantic.BaseModel):
    id: int
    password: str = "unset"

    @pydantic.model_validator(mode="before")
    @classmethod
    def unwrap(cls, data):
        return data.get("data", data)


@pydantic.dataclasses.dataclass
class DataclassUser:
    id: int
    password: str = "unset"


KINDS = [User, AttrsUser, PlainUser, StructUser, ModelUser, ValidatedUser, DataclassUser]


@pytest.mark.parametrize("mark", [HIDDEN, Only("id")])
@pytest.mark.parametrize("cls", KINDS)
@pytest.mark.parametrize("name", FORMATS)
def test_a_member_is_neither_written_nor_read(name, cls, mark):
    s, user, view = FORMATS[name](), cls(id=1, password="hunter2"), Annotated[cls, mark]
    assert s.serialize(user, view) == s.serialize({"id": 1})
    back = s.deserialize(s.serialize(user, cls), view)
    assert (back.id, back.password, getattr(back, "model_extra", None) or {}) == (1, "unset", {})
    assert s.from_plain(s.to_plain(user, cls), view).password == "unset"
    assert s.deserialize(s.serialize(user, cls), cls).password == "hunter2"


ONE = User(1, "hunter2")
HOLDERS = [
    (list[User], [ONE], [{"id": 1}]),
    (deque[User], deque([ONE]), [{"id": 1}]),
    (frozenset[User], frozenset([ONE]), [{"id": 1}]),
    (tuple[int, User], (1, ONE), [1, {"id": 1}]),
    (Iterable[User], [ONE], [{"id": 1}]),
    (dict[str, list[User | None]], {"password": [ONE, None]}, {"password": [{"id": 1}, None]}),
    (dict[User, int], {ONE: 1}, [[{"id": 1}, 1]]),
    (User | int, ONE, {"id": 1}),
    (Annotated[User | AttrsUser, Tagged("kind")], ONE, {"kind": "User", "id": 1}),
    (User | Any, [AttrsUser(1, "hunter2")], [{"id": 1}]),
    (pydantic.RootModel[list[ModelUser]], pydantic.RootModel[list[ModelUser]]([{"id": 1, "pw": "a"}]), [{"id": 1}]),
]


@pytest.mark.parametrize(("declared", "value", "expected"), HOLDERS)
def test_names_pass_through_collections_and_unions(declared, value, expected):
    assert wire(PLAIN, value, Annotated[declared, HIDDEN]) == expected


@dataclass
class Admin:
    id: int
    password: str = "unset"


@dataclass
class Owner(Admin):
    shop: str = ""


@pytest.mark.parametrize("declared", [Admin, Annotated[Admin, HIDDEN] | int])
@pytest.mark.parametrize("marks", [(), (Tagged.pair(),)])
def test_a_view_holds_for_subclasses(declared, marks):
    view = Annotated[(declared, *marks, HIDDEN if declared is Admin else "doc")]
    s = JsonSerializer(types=[Owner])
    data = s.serialize(Owner(1, "hunter2", "a"), view)
    assert b"hunter2" not in data and s.deserialize(data, view) == Owner(1, "unset", "a")


@dataclass
class Parent:
    name: str
    children: "list[Annotated[Child, Exclude('parent')]]" = field(default_factory=list)


@dataclass
class Child:
    name: str
    parent: Annotated[Parent, Only("name")] | None = None
    guardian: Parent | None = None


def test_views_that_lead_to_each_other_cut_a_cycle():
    parent = Parent("a")
    parent.children.append(Child("b", parent))
    assert wire(JsonSerializer(), parent, Parent) == {"name": "a", "children": [{"name": "b", "guardian": None}]}
    assert wire(JsonSerializer(), parent.children[0], Child)["parent"] == {"name": "a"}


@dataclass
class Address:
    street: str = ""
    city: str = ""


@dataclass
class Shop:
    id: int
    owner: User
    address: Annotated[Address, Member(flatten=True)] = field(default_factory=Address)

    @computed
    def label(self) -> str:
        return "shop"


SHOP = Shop(1, ONE, Address("High", "Leeds"))
ALL = {"id": 1, "owner": {"id": 1, "pw": "hunter2"}, "street": "High", "city": "Leeds", "label": "shop"}


@pytest.mark.parametrize(
    ("marks", "changes", "back"),
    [
        ([Exclude("owner.password", "label")], {"owner": {"id": 1}, "label": None}, Shop(1, User(1), SHOP.address)),
        ([Exclude("street")], {"street": None}, Shop(1, ONE, Address(city="Leeds"))),
        ([Exclude("address.street")], {"street": None}, Shop(1, ONE, Address(city="Leeds"))),
        ([Exclude("address")], {"street": None, "city": None}, Shop(1, ONE)),
        ([Only("id", "owner")], {"street": None, "city": None, "label": None}, Shop(1, ONE)),
        ([Only("id", "owner", "address")], {"label": None}, SHOP),
        (
            [Only("id", "owner", "city"), Exclude("owner.password")],
            {"owner": {"id": 1}, "street": None, "label": None},
            Shop(1, User(1), Address(city="Leeds")),
        ),
    ],
)
def test_paths_and_flattened_members(marks, changes, back):
    view, expected = Annotated[(Shop, *marks)], {key: item for key, item in (ALL | changes).items() if item is not None}
    assert wire(PLAIN, SHOP, view) == expected
    assert PLAIN.deserialize(PLAIN.serialize(ALL), view) == back
    schema = PLAIN.json_schema(view)
    jsonschema.validate(expected, schema)
    assert schema["properties"].keys() == expected.keys()


def test_one_schema_has_a_class_and_its_view():
    definitions = PLAIN.json_schema(tuple[User, Annotated[User, HIDDEN]])["$defs"]
    assert sorted(list(found["properties"]) for found in definitions.values()) == [["id"], ["id", "pw"]]


@positional
@dataclass
class Row:
    id: int
    password: str = "unset"
    size: int = 0


class Pair(NamedTuple):
    id: int
    password: str = "unset"
    size: int = 0


@pytest.mark.parametrize("cls", [Row, Pair])
def test_the_others_keep_their_places_in_a_vector(cls):
    view = Annotated[cls, HIDDEN]
    assert msgpack.deserialize(msgpack.serialize(cls(1, "hunter2", 3), view)) == [1, None, 3]
    assert msgpack.deserialize(msgpack.serialize([1, "hunter2", 3]), view) == cls(1, "unset", 3)
    assert msgpack.deserialize(msgpack.serialize([1, "hunter2", 3]), Annotated[cls, Only("id")]) == cls(1)


class Entries(TypedDict):
    id: int
    password: NotRequired[str]


@dataclass
class Open:
    id: int
    password: Annotated[str, Member("pw", aliases=["pass"])] = "unset"
    rest: Annotated[dict[str, Any], CollectUnknown()] = field(default_factory=dict)


def test_it_is_not_an_extra_either():
    text = '{"id":1,"pw":"a","pass":"b","password":"c","other":2}'
    assert json.deserialize(text, Annotated[Open, HIDDEN]) == Open(1, "unset", {"other": 2})
    assert json.deserialize(text, Annotated[Open, Only("id")]) == Open(1)
    assert json.deserialize(text, Annotated[ModelUser, HIDDEN]).model_extra == {"pass": "b", "other": 2}
    assert json.deserialize(text, Annotated[ModelUser, Only("id")]).model_extra == {}
    assert json.deserialize(text, Annotated[Entries, HIDDEN]) == {"id": 1}
    assert wire(PLAIN, Open(1, "a", {"pw": "b", "other": 2}), Annotated[Open, HIDDEN]) == {"id": 1, "other": 2}
    assert wire(PLAIN, ModelUser(id=1, other=2), Annotated[ModelUser, Only("id")]) == {"id": 1}
    assert wire(PLAIN, {"id": 1, "password": "a"}, Annotated[Entries, HIDDEN]) == {"id": 1}


@pytest.mark.parametrize("cls", KINDS)
def test_a_view_without_a_required_member_only_writes(cls):
    view = Annotated[list[cls], Exclude("id")]
    assert list(wire(PLAIN, [cls(id=1, password="a")], view)[0].values()) == ["a"]
    with pytest.raises(TypeError, match=f"leaves out id, which {cls.__name__} requires"):
        json.deserialize("[]", view)


def test_a_union_of_such_views_writes():
    view = Annotated[Admin | AttrsUser, Exclude("id")]
    assert wire(PLAIN, AttrsUser(1, "a"), view) == {"$type": "AttrsUser", "password": "a"}
    assert wire(PLAIN, [AttrsUser(1, "a")], Annotated[list[Admin] | list[AttrsUser], Exclude("id")])


@pytest.mark.parametrize(
    ("declared", "name"),
    [(User, "pw"), (User, "id.x"), (Shop, "owner.pasword"), (User | int, "x"), (Any, "id"), (dict[str, int], "id")],
)
@pytest.mark.parametrize("mark", [Exclude, Only])
def test_a_name_that_no_case_has(mark, declared, name):
    with pytest.raises(TypeError, match=f"{mark.__name__} names {name}, which is not a member"):
        PLAIN.contract(Annotated[declared, mark(name)])


@pytest.mark.parametrize("names", [(), ("",), ("a..b",), (["a"],)])
def test_what_is_no_name(names):
    with pytest.raises(TypeError, match="takes the names of attributes"):
        Exclude(*names)


def test_a_mark_is_a_value():
    assert pickle.loads(pickle.dumps(HIDDEN)) == HIDDEN != Only("password")
    with pytest.raises(TypeError, match="an instance of Exclude"):
        PLAIN.contract(Annotated[User, Exclude])


def test_what_is_left_out_needs_no_mapping():
    @dataclass
    class Job:
        id: int
        lock: type(threading.Lock()) = None

    assert wire(PLAIN, Job(1), Annotated[Job, Only("id")]) == {"id": 1}


def test_a_view_is_a_copy_under_references():
    s, declared = JsonSerializer(references=References.ALLOW_CYCLES), tuple[Annotated[Admin, HIDDEN], Admin, Admin]
    seen, first, second = s.deserialize(s.serialize((Admin(1, "a"),) * 3, declared), declared)
    assert (seen, first) == (Admin(1), Admin(1, "a")) and first is second


class Writing(Converter[Admin]):
    def write(self, encoder, value, context):
        encoder.write_value(vars(value))

    def read(self, decoder, context):
        return Admin(**decoder.read_value(dict))


class Serialized(pydantic.BaseModel):
    password: str = ""

    @pydantic.model_serializer(mode="wrap")
    def around(self, handler):
        return handler(self)


@pytest.mark.parametrize(
    ("options", "declared"),
    [({"converters": [Writing()]}, Admin | User), ({"whole_state": True}, Admin), ({}, Serialized | User)],
)
def test_what_cannot_leave_a_member_out_is_refused(options, declared):
    with pytest.raises(TypeError, match="view"):
        JsonSerializer(**options).contract(Annotated[declared, HIDDEN])


def test_a_view_reaches_a_surrogate():
    s = JsonSerializer(converters=[Surrogate(Admin, User, lambda it: User(**vars(it)), lambda it: Admin(**vars(it)))])
    assert wire(s, Admin(1, "a"), Annotated[Admin, HIDDEN]) == {"id": 1}


class Team(pydantic.BaseModel):
    lead: Annotated[ValidatedUser, HIDDEN] | None = None
    others: list[Annotated[ModelUser, HIDDEN]] = []


def test_views_within_a_model():
    team = Team(lead={"id": 1, "password": "a"}, others=[{"id": 2, "pw": "b"}])
    assert wire(PLAIN, team) == {"lead": {"id": 1}, "others": [{"id": 2}]}
    back = json.deserialize(team.model_dump_json(by_alias=True), Team)
    assert back.lead.password == back.others[0].password == "unset"


@pytest.mark.parametrize(
    ("declared", "text"),
    [(Annotated[ValidatedUser, HIDDEN], "%s"), (Team, '{"lead":%s}'), (Annotated[list[ValidatedUser], HIDDEN], "[%s]")],
)
def test_a_validator_cannot_bring_it_in(declared, text):
    assert "id=1" in repr(json.deserialize(text % '{"data":{"id":1}}', declared))
    with pytest.raises(SerializationError, match="the view leaves this member out"):
        json.deserialize(text % '{"data":{"id":1,"password":"a"}}', declared)


@dataclass
class Cat:
    kind: Literal["cat"] = "cat"
    name: str = ""


@dataclass
class Dog:
    kind: Literal["dog"] = "dog"
    name: str = ""


def test_a_declared_tag_stays():
    view = Annotated[Cat | Dog, Tagged("kind"), Only("name")]
    assert wire(PLAIN, Dog(name="a"), view) == {"kind": "dog", "name": "a"}
    assert json.deserialize('{"kind":"dog"}', view) == Dog()
