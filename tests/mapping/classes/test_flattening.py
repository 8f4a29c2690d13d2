"""Options for one class, flattened members and computed ones."""

import dataclasses
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Annotated, TypedDict

import attrs
import jsonschema
import pydantic
import pytest

from shapeshift import UNSET, ExtensionData, Member, References, Tagged, Unset, Value, class_options, computed
from shapeshift.json import JsonSerializer
from tests.support import read, refused, round_trip, wire

Flat = Member(flatten=True)


@dataclass
class Place:
    post_code: str
    floor_number: int = 0


@class_options(naming="camel", omit_defaults=True, unknown="error")
@dataclass
class Partner:
    partner_id: int
    main_place: Place
    nick_name: str = ""


@class_options(omit_defaults=False)
@dataclass
class Reseller(Partner):
    pass


def test_a_class_has_options_of_its_own(make):
    place = {"post_code": "a", "floor_number": 0}
    assert wire(make(), round_trip(make(), Partner(1, Place("a")), Partner)) == {"partnerId": 1, "mainPlace": place}
    assert wire(make(), Reseller(1, Place("a"))) == {"partnerId": 1, "mainPlace": place, "nickName": ""}
    with refused("$.partner_id", 'did you mean "partnerId"'):
        read(make(), {"mainPlace": place | {"other": 1}, "partner_id": 1}, Partner)
    s = make(naming="kebab", unknown="error", classes={Place: class_options(naming=None, unknown="skip")})
    assert read(s, place | {"other": 1}, Place) == Place("a")
    with pytest.raises(ValueError, match="naming must be one of"):
        class_options(naming="Camel")


@dataclass
class Paging:
    page: int = 1


@dataclass
class Home:
    place: Annotated[Place, Flat]
    rooms: int = 1


@dataclass
class Person:
    name: str
    home: Annotated[Home | None, Flat] = None
    paging: Annotated[Paging, Flat] = field(default_factory=Paging)
    rest: ExtensionData = field(default_factory=dict)


ANN = Person("a", Home(Place("b", 2), 3), Paging(4), {"x": Value(1)})
ANN_FLAT = {"name": "a", "post_code": "b", "floor_number": 2, "rooms": 3, "page": 4, "x": 1}


def test_members_stand_in_their_parents_map(make):
    s = make()
    assert list(wire(s, ANN).items()) == list(ANN_FLAT.items())
    assert read(s, dict(reversed(ANN_FLAT.items())), Person) == s.from_plain(ANN, Person) == ANN
    assert wire(make(omit_defaults=True), round_trip(make(omit_defaults=True), Person("a"), Person)) == {"name": "a"}
    assert read(s, {"name": "a", "post_code": "b"}, Person) == Person("a", Home(Place("b")))
    with refused("$", 'missing required member "post_code"'):
        read(s, {"name": "a", "rooms": 1}, Person)
    with refused("$.floor_number", "expected int"):
        s.serialize(Home(Place("a", "b")))
    with refused("$", "expected Place, found None (in the flattened member place)"):
        s.serialize(Home(None))
    with refused(None) as caught:
        read(make(errors="all"), {"rooms": "a", "page": "b"}, Person)
    assert [fault.member or fault.path.steps[0] for fault in caught.value.errors] == [
        "rooms",
        "page",
        "post_code",
        "name",
    ]


def test_flattened_members_in_schemas_paths_unions_and_rows():
    s = JsonSerializer(unknown="error")
    assert s.json_schema(Home)["required"] == ["post_code"] and "$defs" not in s.json_schema(Home)
    jsonschema.validate(ANN_FLAT, s.json_schema(Person))
    assert str(s.path_of(Person, lambda person: person.home.place.post_code)) == "$.post_code"
    round_trip(s, [ANN.home, Place("a"), Paging()], list[Place | Home | Paging])
    round_trip(s, [ANN.home, Paging()], list[Annotated[Home | Paging, Tagged("kind")]])
    for row in (SimpleNamespace(post_code="a"), SimpleNamespace(place=SimpleNamespace(post_code="a"))):
        assert s.from_plain(row, Home, attributes=True) == Home(Place("a"))


class Model(pydantic.BaseModel):
    size: int = pydantic.Field(gt=0)


class Colours(TypedDict):
    colour: str


@attrs.define
class Mixed:
    model: Annotated[Model, Flat]
    colours: Annotated[Colours, Flat]
    paging: Annotated[Paging | Unset, Flat] = UNSET
    others: Annotated[dict[str, int], Flat] = attrs.Factory(dict)


class Outer(TypedDict):
    paging: Annotated[Paging, Flat]


def test_other_kinds_of_class(s):
    value = Mixed(Model(size=1), {"colour": "a"}, others={"b": 2})
    assert wire(s, value) == {"size": 1, "colour": "a", "b": 2} and read(s, wire(s, value), Mixed) == value
    assert wire(s, round_trip(s, {"paging": Paging(2)}, Outer), Outer) == {"page": 2}


@dataclass
class Links:
    next: "Node | None" = None


@dataclass
class Node:
    links: Annotated[Links, Flat]


def test_a_cycle_through_a_flattened_member(referring):
    s, node = referring(references=References.ALLOW_CYCLES), Node(Links())
    node.links.next = node
    back = s.deserialize(s.serialize(node, Node), Node)
    assert back.links.next is back


def test_one_member_is_written_where_none_would_read_back_as_the_default(make):
    @dataclass
    class Search:
        paging: Annotated[Paging | None, Flat] = None

    s = make(omit_defaults=True)
    assert len(wire(s, round_trip(s, Search(Paging()), Search))) == 1
    assert wire(s, Search()) == {}
    silent = {Paging: {field.name: Member(write_if=lambda _: False) for field in dataclasses.fields(Paging)}}
    with refused("$", "would read back as its default"):
        make(members=silent).serialize(Search(Paging()))


@dataclass
class Itself:
    a: int
    inner: "Annotated[Itself | None, Flat]" = None


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({"page": int, "paging": Annotated[Paging, Flat]}, "page and paging.page would both be named"),
        ({"a": Annotated[Paging, Flat], "b": Annotated[Paging, Flat]}, "a.page and b.page"),
        ({"a": Annotated[list[int], Flat]}, "cannot be flattened"),
        ({"a": Annotated[Person, Flat]}, "collects unknown members"),
        ({"a": Itself}, "flattened into itself"),
    ],
)
def test_what_cannot_be_flattened(members, reason):
    with pytest.raises(TypeError, match=reason):
        JsonSerializer().contract(dataclass(type("Parent", (), {"__annotations__": members})))


@dataclass
class Bill:
    net_price: int
    id: Annotated[int, Member(computed=True)] = 7
    doubled: Annotated[int, Member(computed=True)] = field(init=False)

    def __post_init__(self):
        self.doubled = 2 * self.net_price

    @computed
    def gross_price(self) -> Annotated[int, Member(name="gross")]:
        return self.net_price + 1

    @property
    def is_free(self) -> bool:
        return not self.net_price


def test_a_computed_member_is_written_and_never_read(make):
    s = make(unknown="error", naming="camel")
    assert wire(s, Bill(1)) == {"netPrice": 1, "id": 7, "doubled": 2, "gross": 2}
    assert read(s, {"netPrice": 1, "id": 9, "doubled": "a", "gross": [{}]}, Bill) == Bill(1)
    assert wire(make(members={Bill: {"is_free": Member(computed=True)}}), Bill(0))["is_free"] is True
    schema = s.json_schema(Bill)
    assert schema["required"] == ["netPrice"] and schema["properties"]["gross"] == {"type": "integer", "readOnly": True}


def test_a_computed_member_has_a_name_of_its_own_and_is_no_argument():
    with pytest.raises(TypeError, match="would both be named 'gross'"):
        JsonSerializer(members={Bill: {"id": Member(name="gross")}}).contract(Bill)
    with pytest.raises(TypeError, match="the constructor requires it"):
        JsonSerializer(members={Bill: {"net_price": Member(computed=True)}}).contract(Bill)
