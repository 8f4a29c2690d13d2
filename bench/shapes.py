"""The shapes that programs declare, each with seeded values. The classes are narrow, since most real ones are."""

import dataclasses
import datetime as dt
import enum
import functools
import operator
import random
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, make_dataclass
from decimal import Decimal
from typing import Annotated, Any, Generic, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

import attrs
import msgspec

from shapeshift import Member, Tagged

T = TypeVar("T")


@dataclass
class Shape:
    """`make(chance)` gives one value of the `declared` type. msgspec has the same, unless `peer` says otherwise."""

    name: str
    declared: Any
    make: Callable[[random.Random], Any]
    options: dict[str, Any] = field(default_factory=dict)
    # What msgspec reads in its place. If it has a Struct, only a Struct can express the shape.
    peer: Any = None
    # For a shape that is only read: what is in the document, from one value.
    document: Callable[[random.Random, Any], Any] | None = None
    # The directions that are shown and have no target.
    untargeted: tuple[str, ...] = ()

    def values(self, count):
        chance = random.Random(1)
        return [self.make(chance) for _ in range(count)]


def word(chance):
    return "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(4, 14)))


def number(chance):
    return chance.randrange(10 ** chance.randint(1, 7))


def price(chance):
    return chance.randrange(1, 10**5) / 100


def flag(chance):
    return chance.random() < 0.5


def moment(chance):
    return dt.datetime.fromtimestamp(chance.randrange(1_500_000_000, 1_800_000_000), dt.UTC)


def identifier(chance):
    return uuid.UUID(int=chance.getrandbits(128))


MEMBERS = {"id": int, "name": str, "price": float, "active": bool}
MAKERS = {int: number, str: word, float: price, bool: flag}


def item(cls):
    return lambda chance: cls(**{name: MAKERS[kind](chance) for name, kind in MEMBERS.items()})


def kind_of_class(name, cls, **more):
    return Shape(name, cls, item(cls), **more)


def holder(name, declared, make, **more):
    """A class of an id and two members of one type."""
    cls = make_dataclass("Holder", [("id", int), ("first", declared), ("second", declared)])
    return Shape(name, cls, lambda chance: cls(number(chance), make(chance), make(chance)), **more)


def several(cls, make, most=8):
    return lambda chance: cls(make(chance) for _ in range(chance.randint(1, most)))


def entries(key, value):
    return several(dict, lambda chance: (key(chance), value(chance)))


Item = make_dataclass("Item", MEMBERS.items())
Slotted = make_dataclass("Slotted", MEMBERS.items(), slots=True)
Row = NamedTuple("Row", MEMBERS.items())
Entry = TypedDict("Entry", MEMBERS)


@dataclass
class Checked(Item):
    def __post_init__(self):
        if self.id < 0:
            raise ValueError("negative")


@attrs.define
class Defined:
    id: int
    name: str
    price: float
    active: bool


@attrs.define
class Validated:
    id: int = attrs.field(validator=attrs.validators.ge(0))
    name: str
    price: float
    active: bool


class Plain:
    def __init__(self, id: int, name: str, price: float, active: bool):
        self.id, self.name, self.price, self.active = id, name, price, active

    def __eq__(self, other):
        return (self.id, self.name, self.price, self.active) == (other.id, other.name, other.price, other.active)


class Partial(TypedDict):
    id: int
    name: NotRequired[str]
    price: NotRequired[float]
    active: NotRequired[bool]


@dataclass
class Defaulted:
    id: int
    name: str = ""
    note: str | None = None
    tags: list[str] = field(default_factory=list)


@dataclass
class Bounded:
    id: Annotated[int, msgspec.Meta(ge=0, le=10**9)]
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
    price: Annotated[float, msgspec.Meta(gt=0)]
    active: bool


@dataclass
class Page(Generic[T]):
    number: int
    items: list[T]


@dataclass
class Tree:
    value: int
    children: "list[Tree]"


def tree(chance, depth=2):
    return Tree(number(chance), [tree(chance, depth - 1) for _ in range(chance.randrange(4) if depth else 0)])


Colour = enum.Enum("Colour", {name.upper(): name for name in ("red", "green", "blue", "cyan", "magenta", "yellow")})
Level = enum.IntEnum("Level", "DEBUG INFO WARNING ERROR")
Access = enum.Flag("Access", "READ WRITE RUN")


def one_of(choices):
    return lambda chance: chance.choice(list(choices))


def with_twenty_more(chance, value):
    """24 members, with the wanted ones spread among them."""
    others = [(f"field_{index}", MAKERS[kind](chance)) for index, kind in enumerate([*MAKERS] * 5)]
    for place, member in enumerate(vars(value).items()):
        others.insert(6 * place + 2, member)
    return dict(others)


def shuffled(chance, value):
    return dict(chance.sample(list(vars(value).items()), len(MEMBERS)))


SPARSE = [(f"option_{index}", kind) for index, kind in enumerate([int, str, float] * 10)]


def sparse(name, mark, **options):
    cls = make_dataclass("Sparse", [(key, mark(kind | None), None) for key, kind in SPARSE], slots=True)
    peer = msgspec.defstruct("Sparse", [(key, kind | None, None) for key, kind in SPARSE], omit_defaults=True)
    return Shape(
        name,
        cls,
        lambda chance: cls(**{key: MAKERS[kind](chance) for key, kind in chance.sample(SPARSE, 6)}),
        options,
        peer,
    )


def events(name, is_literal, **more):
    """A union of 12 classes, told apart by the member `kind`."""
    names = [f"{noun}{verb}" for noun in ("Order", "User", "Invoice") for verb in ("Made", "Changed", "Sent", "Closed")]
    classes = [
        make_dataclass(tag, [("kind", Literal[tag], tag)] * is_literal + [*MEMBERS.items()], slots=True, kw_only=True)
        for tag in names
    ]
    union = functools.reduce(operator.or_, classes)
    peer = functools.reduce(operator.or_, (msgspec.defstruct(tag, MEMBERS.items(), tag_field="kind") for tag in names))
    declared = union if is_literal else Annotated[union, Tagged("kind")]
    return Shape(name, declared, lambda chance: item(chance.choice(classes))(chance), peer=peer, **more)


def tag_last(chance, value):
    return dataclasses.asdict(value) | {"kind": type(value).__name__}


def plain_data(chance):
    return chance.choice([number(chance), word(chance), [price(chance), None], {"key": word(chance)}])


Camel = make_dataclass("Camel", [(f"item_{name}", kind) for name, kind in MEMBERS.items()], slots=True)

SHAPES = [
    kind_of_class("dataclass", Item),
    kind_of_class("slotted dataclass", Slotted),
    kind_of_class("frozen dataclass", make_dataclass("Frozen", MEMBERS.items(), frozen=True)),
    kind_of_class("__post_init__", Checked),
    kind_of_class("attrs", Defined),
    kind_of_class("attrs with a validator", Validated),
    kind_of_class("TypedDict", Entry),
    Shape(
        "TypedDict with optional keys",
        Partial,
        lambda chance: dict(list(item(dict)(chance).items())[: chance.randint(1, 4)]),
    ),
    kind_of_class("NamedTuple", Row),
    kind_of_class("plain class", Plain, peer=Item, untargeted=("read", "write")),
    Shape("generic class", Page[Slotted], lambda chance: Page(number(chance), several(list, item(Slotted), 3)(chance))),
    Shape("recursive class", Tree, tree),
    Shape(
        "defaults left to the class",
        Defaulted,
        lambda chance: Defaulted(number(chance)),
        document=lambda _, value: {"id": value.id},
    ),
    Shape(
        "camelCase names",
        Camel,
        lambda chance: Camel(*item(Row)(chance)),
        {"naming": "camel"},
        msgspec.defstruct("Camel", Camel.__annotations__.items(), rename="camel"),
    ),
    kind_of_class("constraints", Bounded),
    holder("a pattern", Annotated[str, msgspec.Meta(pattern="^[a-z]+$")], word, untargeted=("write",)),
    Shape("fixed tuples", tuple[int, str, float], lambda chance: (number(chance), word(chance), price(chance))),
    Shape("tuples of any length", tuple[int, ...], several(tuple, number)),
    Shape("sets", set[int], several(set, number)),
    Shape("frozen sets of text", frozenset[str], several(frozenset, word)),
    holder("Sequence and Mapping", Mapping[str, Sequence[int]], entries(word, several(list, number, 3))),
    Shape("dict[str, T]", dict[str, Slotted], entries(word, item(Slotted))),
    Shape("dict[int, T]", dict[int, Slotted], entries(number, item(Slotted))),
    Shape("dict[int, float]", dict[int, float], entries(number, price)),
    Shape("dict[UUID, int]", dict[uuid.UUID, int], entries(identifier, number)),
    holder("enums of text", Colour, one_of(Colour)),
    holder("enums of numbers", Level, one_of(Level)),
    holder("flags", Access, lambda chance: Access(chance.randrange(8))),
    holder("literals", Literal["open", "paid", "refunded"], one_of(["open", "paid", "refunded"])),
    holder("datetimes", dt.datetime, moment),
    holder("dates", dt.date, lambda chance: moment(chance).date()),
    holder("times", dt.time, lambda chance: moment(chance).time()),
    holder("durations", dt.timedelta, lambda chance: dt.timedelta(seconds=chance.randrange(10**6))),
    holder("UUIDs", uuid.UUID, identifier),
    holder("Decimals", Decimal, lambda chance: Decimal(number(chance)).scaleb(-2)),
    holder("bytes of 200", bytes, lambda chance: chance.randbytes(200)),
    holder("Any members", Any, plain_data),
    holder("optional classes", Slotted | None, lambda chance: item(Slotted)(chance) if flag(chance) else None),
    holder(
        "a class or a scalar", Slotted | int | str, lambda chance: chance.choice([item(Slotted), number, word])(chance)
    ),
    kind_of_class("4 members wanted of 24", Item, document=with_twenty_more),
    kind_of_class("members out of order", Item, document=shuffled),
    sparse("30 optional members, omit_none", lambda declared: Annotated[declared, Member(omit_none=True)]),
    sparse("30 optional members, omit_defaults", lambda declared: declared, omit_defaults=True),
    events("12 classes, Tagged", False),
    events("12 classes, Literal members", True),
    events("a tag that comes last", False, document=tag_last),
]
