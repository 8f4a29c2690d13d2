"""pydantic's models and dataclasses, with their settings meaning what they mean there."""

import dataclasses
import datetime as dt
import enum
from decimal import Decimal
from typing import Annotated, Any, Generic, Literal, TypeVar

import pydantic
import pytest
from pydantic import AfterValidator, AliasChoices, AliasPath, BaseModel, ConfigDict, Field, PrivateAttr, RootModel
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from shapeshift import Member, References, TypeMode
from shapeshift.json import JsonSerializer
from tests.support import EVERY_FORMAT, modules_loaded_by, read, refused, wire

T = TypeVar("T")


def comes_back(s, value, declared=None):
    back = s.deserialize(s.serialize(value, declared or type(value)), declared or type(value))
    # pydantic has a class of its own for an offset.
    texts = {repr(each).replace("TzInfo(0)", "datetime.timezone.utc") for each in (back, value)}
    assert back == value and len(texts) == 1


@dataclasses.dataclass
class Size:
    width: int


class Line(BaseModel):
    sku: str
    price: Decimal
    photo: bytes
    limit: int = Field(10, le=100, description="At most a hundred.")


class Order(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, strict=True)

    placed_at: dt.datetime
    order_lines: list[Line]
    box_size: Size | None = None
    parent: "Order | None" = None


LINE = Line(sku="a", price=Decimal("4.50"), photo="é\x00".encode())
ORDER = Order(placedAt=dt.datetime(2024, 3, 1, tzinfo=dt.UTC), orderLines=[LINE, LINE], boxSize=Size(2))


def test_json_is_pydantics_and_the_other_formats_keep_their_own_values(format_name):
    s = EVERY_FORMAT[format_name]()
    comes_back(s, ORDER.model_copy(update={"parent": ORDER}))
    ours = s.serialize(dict(LINE), TypedDict("Same", Line.__annotations__))
    assert s.serialize(LINE) == (LINE.model_dump_json().encode() if format_name == "json" else ours)


@pytest.mark.parametrize("options", [{"references": References.ALLOW_CYCLES}, {"type_mode": TypeMode.AGGRESSIVE}])
def test_models_in_graphs(referring, options):
    comes_back(referring(**options, naming="kebab", types=[Order]), [ORDER, ORDER], list[Any])


def test_errors_have_our_path_and_not_the_input(s):
    line = wire(s, LINE)
    with refused("$.orderLines[1].limit", "less than or equal to 100") as caught:
        read(s, wire(s, ORDER) | {"orderLines": [line, line | {"limit": 5000}]}, Order)
    assert caught.value.__cause__ is caught.value.__context__ is None
    with refused("$", 'missing required member "sku"'):
        read(s, {}, Line)
    with refused("$.limit", "at most 100"):
        s.serialize(LINE.model_copy(update={"limit": 5000}))


def test_lax_and_strict(s):
    class Lax(BaseModel):
        numbers: list[int]

    class Strict(Lax):
        model_config = ConfigDict(strict=True)

    class Texts(BaseModel):
        numbers: list[str]

    assert read(s, {"numbers": ["1", 2.0]}, Lax).numbers == [1, 2]
    assert type(read(s, {"numbers": ["1"]}, Lax | Texts)) is Texts
    for wrong in ("1", 2.0):
        with refused("$.numbers[0]"):
            read(s, {"numbers": [wrong]}, Strict)


def test_what_is_excluded_or_private_is_not_written(s):
    class User(BaseModel):
        name: str
        password: str = Field(exclude=True)
        _token: str = PrivateAttr("t")

    assert wire(s, User(name="a", password="p")) == {"name": "a"}
    user = read(s, {"name": "a", "password": "p", "_token": "x"}, User)
    assert (user.password, user._token, user.model_fields_set) == ("p", "t", {"name", "password"})


@pytest.mark.skipif(pydantic.VERSION.startswith(("2.10.", "2.11.")), reason="it has no exclude_if")
def test_what_is_excluded_by_its_value_is_not_written(s):
    class Note(BaseModel):
        text: str = Field("", exclude_if=lambda text: text == "")

    assert wire(s, [Note(), Note(text="a")]) == [{}, {"text": "a"}]


def test_the_name_that_is_written_is_one_that_is_read(make):
    class Named(BaseModel):
        a: int = Field(validation_alias="in", serialization_alias="out")
        b: int = Field(validation_alias=AliasChoices("b1", "b2"), serialization_alias="b2")
        c: int = Field(serialization_alias="see")
        long_name: int

    value = Named(**{"in": 1, "b1": 2, "c": 3, "long_name": 4})
    assert wire(make(naming="camel"), value) == {"in": 1, "b2": 2, "c": 3, "longName": 4}
    comes_back(make(naming="camel"), value)
    assert read(make(), {"in": 1, "b1": 2, "c": 3, "long_name": 4}, Named) == value
    with refused("$", 'missing required member "in"'):
        read(make(), {"a": 1, "b1": 2, "c": 3, "long_name": 4}, Named)
    with refused("$.renamed"):
        read(
            make(members={Named: {"a": Member(name="renamed")}}),
            {"renamed": "x", "b1": 2, "c": 3, "long_name": 4},
            Named,
        )


def test_a_path_is_read_and_cannot_be_written(s):
    class Nested(BaseModel):
        first: str = Field(validation_alias=AliasPath("names", 0))

    value = read(s, {"names": ["a"]}, Nested)
    assert value.first == "a"
    with refused("$.first", "AliasPath"):
        s.serialize(value)


def test_dataclasses(s):
    @pydantic.dataclasses.dataclass
    class Account:
        name: Annotated[str, AfterValidator(str.title)]
        user_id: int = Field(0, alias="userId", ge=0)
        seen: int = dataclasses.field(default=0, init=False)

    account = Account("Ann", userId=7)
    account.seen = 2
    assert wire(s, account) == {"name": "Ann", "userId": 7, "seen": 2}
    assert read(s, wire(s, account), Account) == Account("Ann", userId=7)
    assert read(s, {"name": "ann"}, Account).name == "Ann"
    with refused("$.userId", "greater than or equal to 0"):
        read(s, {"name": "a", "userId": -1}, Account)


def test_extra_members(s):
    class Open(BaseModel, extra="allow"):
        a: int

    class Closed(BaseModel, extra="forbid"):
        a: int

        @pydantic.computed_field
        @property
        def twice(self) -> int:
            return 2 * self.a

    comes_back(s, Open(a=1, b=[2]))
    assert wire(s, Closed(a=1)) == {"a": 1, "twice": 2}
    comes_back(s, Closed(a=1))
    with refused("$.b", "unknown member"):
        read(s, {"a": 1, "b": 2}, Closed)


class Counts(TypedDict):
    count: Annotated[int, AfterValidator(lambda count: count + 1)]


def test_each_validator_runs_once_and_sees_what_it_would_there(s):
    class Event(BaseModel):
        day: dt.date
        steps: list[Annotated[int, AfterValidator(lambda step: step + 1)]]
        counts: Counts

        @pydantic.field_validator("day", mode="before")
        @classmethod
        def cut(cls, text):
            return text[:10]

    plain = {"day": "2024-03-01", "steps": [1], "counts": {"count": 1}}
    assert read(s, plain, Event) == Event(**plain)


def test_a_model_validator_sees_old_names_and_other_shapes(s):
    class Point(BaseModel):
        x: int
        blob: bytes = b""

        @pydantic.model_validator(mode="before")
        @classmethod
        def upgrade(cls, data):
            return {"x": data} if isinstance(data, int) else {"x": data.pop("old", None), **data}

    assert read(s, {"old": 1}, Point) == read(s, 1, Point) == Point(x=1)
    comes_back(s, Point(x=1, blob="é".encode()))
    comes_back(s.replace(type_mode=TypeMode.AGGRESSIVE), Point(x=1))


def test_custom_serializers_run(s):
    class Stamp(BaseModel):
        at: dt.datetime
        raw: pydantic.Base64Bytes
        link: pydantic.AnyUrl

        @pydantic.field_serializer("at", when_used="json")
        def as_seconds(self, at):
            return int(at.timestamp())

    class Short(BaseModel):
        text: str

        @pydantic.model_serializer
        def bare(self):
            return self.text

        @pydantic.model_validator(mode="before")
        @classmethod
        def whole(cls, data):
            return {"text": data} if isinstance(data, str) else data

    stamp = Stamp(at=60, raw="/w==", link="https://example.org")
    assert wire(s, stamp) == {"at": 60, "raw": "/w==", "link": "https://example.org/"}
    comes_back(s, stamp)
    assert wire(s, [Short(text="a")]) == ["a"]
    comes_back(s, Short(text="a"))


class Tree(RootModel):
    root: "list[Tree] | bytes"


class Box(BaseModel, Generic[T]):
    item: T


def test_root_and_generic_models(s):
    comes_back(s, Tree([Tree("é".encode()), Tree([])]))
    assert wire(s, RootModel[list[int]]([1])) == [1]
    comes_back(s, Box[dt.date](item=dt.date.min))
    assert s.deserialize(s.serialize(Box(item=1), Box[int]), Box[int]) == Box(item=1)


class Cat(BaseModel):
    pet_type: Literal["cat"] = "cat"


class Dog(BaseModel):
    pet_type: Literal["dog"] = "dog"


def test_a_discriminator_must_be_there(make):
    pet = Annotated[Cat | Dog, Field(discriminator="pet_type")]

    class Home(BaseModel):
        first: Cat | Dog | None = Field(discriminator="pet_type")
        others: list[pet]

    s = make(naming="camel", omit_defaults=True)
    assert wire(s, Dog(), pet) == {"petType": "dog"}
    comes_back(s, Home(first=None, others=[Dog(), Cat()]))
    with refused("$", "petType"):
        read(s, {}, pet)


def test_defaults_and_values_that_pydantic_does_not_hold_to_their_types(s):
    class Color(enum.Enum):
        RED = "red"

    class Loose(BaseModel, use_enum_values=True):
        color: Color
        count: int = None
        size: int = Field(0, gt=0)

    assert wire(s, Loose(color=Color.RED)) == {"color": "red"}
    comes_back(s, Loose(color=Color.RED))


def test_the_schema():
    members = JsonSerializer().json_schema(Order)["$defs"]["Line"]["properties"]
    assert members["limit"] == {"type": "integer", "maximum": 100, "default": 10, "description": "At most a hundred."}


def test_a_model_that_is_not_finished(make):
    class Early(BaseModel):
        later: "Later"  # noqa: F821

    with pytest.raises(TypeError, match="namespace="):
        make().contract(Early)
    assert read(make(namespace={"Later": Size}), {"later": {"width": 1}}, Early).later == Size(1)


@pytest.mark.once
def test_no_library_is_imported_unasked():
    setup = "import dataclasses, typing, shapeshift.json as j; from shapeshift import Constraint"
    setup += "; A = dataclasses.make_dataclass('A', [('a', typing.Annotated[int, Constraint(gt=0)])])"
    action = "j.deserialize(j.serialize(A(1)), A)"
    loaded = {name.partition(".")[0] for name in modules_loaded_by(setup, action)}
    assert "shapeshift" in loaded
    assert loaded.isdisjoint({"pydantic", "pydantic_core", "msgspec", "annotated_types", "sqlalchemy", "attr"})


def test_an_older_pydantic_is_named(monkeypatch):
    monkeypatch.setattr(pydantic, "VERSION", "2.9.2")
    with pytest.raises(TypeError, match=r"pydantic 2\.10 or later"):
        JsonSerializer().contract(Line)


def test_a_key_that_we_do_not_know_is_left_to_pydantic(s):
    class Trimmed:
        @classmethod
        def __get_pydantic_core_schema__(cls, source, handler):
            return {"type": "list", "items_schema": {"type": "default", "schema": {"type": "int"}, "on_error": "omit"}}

    class Holder(BaseModel):
        numbers: Trimmed

    assert read(s, {"numbers": [1, "x", 2]}, Holder).numbers == [1, 2]
