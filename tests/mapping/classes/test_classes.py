from __future__ import annotations

import collections
import dataclasses
import sys
import typing
from dataclasses import dataclass, field
from typing import Annotated, Any, Final, Generic, NamedTuple, NewType, NotRequired, Self, TypedDict, TypeVar

import attrs
import pytest

from shapeshift import Int8, Tagged
from tests.support import read, refused, round_trip, wire

T = TypeVar("T")
UserId = NewType("UserId", int)
Json = typing.Union[int, list["Json"], dict[str, "Json"], None]  # noqa: UP007


@dataclass
class Box(Generic[T]):
    item: T
    more: list[Box[T]] = field(default_factory=list)


@dataclass
class Labelled(Box[list[T]], Generic[T]):
    label: T | None = None


class Page(TypedDict, Generic[T]):
    items: list[T]
    cursor: NotRequired[str]


class Counted(Page[int], total=False):
    count: int


class Span(NamedTuple):
    start: int
    stop: int = -1


@attrs.define
class Account:
    _secret: str
    balance: int = attrs.field(converter=abs, validator=attrs.validators.lt(100))
    history: list[int] = attrs.Factory(list)
    doubled: int = attrs.Factory(lambda self: self.balance * 2, takes_self=True)


class Vector:
    unit: str = "m"

    def __init__(self, x: float, /, y: float = 0.0, *, tags: tuple[str, ...] = ()):
        self.x, self.y, self.tags = x, y, tags


def test_generics_and_their_subclasses(s):
    round_trip(s, Box(Span(1, 2), [Box(Span(3))]), Box[Span])
    round_trip(s, Labelled([Span(1)], label=Span(2)), Labelled[Span])
    assert read(s, {"item": {"a": 1}}, Box).item == {"a": 1}
    with refused("$.more[0].item", "expected int"):
        read(s, {"item": 1, "more": [{"item": "x"}]}, Box[int])


def test_an_unbound_type_variable_stands_for_its_bound(s):
    Bounded = TypeVar("Bounded", bound=Span)
    assert read(s, [[1]], list[Bounded]) == [Span(1)]


def test_typed_dicts(s):
    round_trip(s, {"items": [Span(1)]}, Page[Span])
    round_trip(s, {"items": [1], "cursor": "c", "count": 1}, Counted)
    with refused("$", 'missing required member "items"'):
        read(s, {"count": 1}, Counted)
    with refused("$", 'missing required member "items"'):
        s.serialize({}, Counted)
    with refused("$.other", "no such key"):
        s.serialize({"items": [], "other": 1}, Counted)


def test_named_tuples_are_vectors(s):
    assert wire(s, Span(1, 2)) == [1, 2]
    round_trip(s, Span(1), Span)
    assert read(s, [1], Span) == Span(1, -1)
    untyped = collections.namedtuple("untyped", "a b")
    round_trip(s, untyped(1, "x"), untyped)
    with refused("$[2]", "only 2 elements"):
        read(s, [1, 2, 3], Span)
    with refused("$", "missing required member"):
        read(s, [], Span)
    with refused("$", "expected Span, found tuple"):
        s.serialize((1, 2), Span)


def test_attrs_classes_go_through_their_constructor(s):
    assert wire(s, Account("x", 1)) == {"_secret": "x", "balance": 1, "history": [], "doubled": 2}
    assert read(s, {"_secret": "x", "balance": -4}, Account) == Account("x", 4, [], 8)
    with refused("$", "raised ValueError"):
        read(s, {"_secret": "x", "balance": 100}, Account)


def test_a_plain_class_with_an_annotated_constructor(s):
    vector = Vector(1.0, tags=("a",))
    vector.unit = "km"
    assert wire(s, vector) == {"x": 1.0, "y": 0.0, "tags": ["a"], "unit": "km"}
    round_trip(s, vector, Vector)
    assert vars(read(s, {"x": 2}, Vector)) == {"x": 2.0, "y": 0.0, "tags": ()}


def test_classes_whose_members_cannot_be_known(s):
    class Unannotated:
        def __init__(self, value):
            self.value = value

    class Open:
        def __init__(self, **values: int):
            self.values = values

    class Failure(Exception):
        def __init__(self, code: int):
            self.code = code

    class Bag:
        pass

    reasons = {Unannotated: "no annotation", Open: "cannot be known", Failure: "would be lost", Bag: "no members"}
    for cls, reason in reasons.items():
        with pytest.raises(TypeError, match=f"{cls.__name__}.*{reason}.*converter"):
            s.contract(cls)


def test_wrappers_around_a_type(s):
    @dataclass
    class Wrapped:
        id: Final[UserId]
        small: Annotated[Int8, "a note", ["unhashable"]]
        parent: Self | None = None

    round_trip(s, Wrapped(UserId(1), 2, Wrapped(UserId(3), 4)), Wrapped)
    assert read(s, [1], list[Annotated[int, []]]) == [1]
    with refused("$.small", "Int8"):
        read(s, {"id": 1, "small": 200}, Wrapped)


def test_a_recursive_alias_in_a_string(s):
    @dataclass
    class Holder:
        data: Json

    round_trip(s, Holder({"a": [1, None, {"$t": []}]}), Holder)
    with refused("$.data.a[0]", "found a string"):
        read(s, {"data": {"a": ["x"]}}, Holder)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the type statement needs Python 3.12")
def test_type_statements(s):
    scope = {"dataclass": dataclass, "__name__": __name__}
    source = """
type Tree[V] = V | list[Tree[V]]
type Forest = dict[str, Forest] | None
type Loop = Loop

@dataclass
class Pair[K]:
    left: K
    right: Tree[K]
"""
    exec(compile(source, "<test>", "exec", dont_inherit=True), scope)
    round_trip(s, [1, [2, [3]]], scope["Tree"][int])
    round_trip(s, {"a": {"b": None}}, scope["Forest"])
    round_trip(s, scope["Pair"]("a", ["b", ["c"]]), scope["Pair"][str])
    with refused("$[1][0]"):
        read(s, [1, ["x"]], scope["Tree"][int])
    assert (
        "Tree" in str(s.json_schema(scope["Tree"][int])["$defs"])
        or "Recursive" in s.json_schema(scope["Tree"][int])["$defs"]
    )
    with pytest.raises(TypeError, match="nothing but itself"):
        s.contract(scope["Loop"])


def test_a_local_name_is_asked_for_and_can_be_supplied(make):
    @dataclass
    class Leaf:
        size: int

    @dataclass
    class Branch:
        leaf: Leaf
        parent: Branch | None = None

    with pytest.raises(TypeError, match=r'Branch\.leaf: .* pass namespace=\{"Leaf": Leaf\}'):
        make().serialize(Branch(Leaf(1)))
    round_trip(make(namespace=locals()), Branch(Leaf(1), Branch(Leaf(2))), Branch)


def test_a_long_chain_of_classes(s):
    cls = int
    for number in range(400):
        cls = dataclasses.make_dataclass(f"Link{number}", [("inner", cls | None, None)])
    assert read(s, {"inner": {}}, cls).inner.inner is None


@dataclass
class Growing(Generic[T]):
    deeper: Growing[list[T]] | None


def test_type_arguments_that_grow_without_end(s):
    with pytest.raises(TypeError, match="without end"):
        s.contract(Growing[int])


def test_callbacks_run_in_order_around_both_directions(s):
    events = []

    @dataclass
    class Watched:
        value: Any

        def __post_init__(self):
            events.append("post_init")

        def __before_serialize__(self):
            self.value += 1

        def __after_serialize__(self):
            events.append("written")

        def __before_deserialize__(self):
            events.append(f"blank {vars(self)}")

        def __after_deserialize__(self):
            events.append(f"read {self.value}")

    s.deserialize(s.serialize(Watched(1)), Watched)
    assert events == ["post_init", "written", "blank {}", "post_init", "read 2"]
    with refused("$[0]", "Watched.__before_serialize__ raised TypeError"):
        s.serialize([Watched(None)])


class Actor:
    def __init__(self, name: str, level: int = 1):
        self.name = name
        self.level = level


class Hero(Actor):
    def __init__(self, name: str):
        super().__init__(name)


def test_what_only_a_base_takes_is_a_member_too(s):
    hero = Hero("ann")
    hero.level = 7
    round_trip(s, hero, Hero)


def test_a_subclass_that_lacks_the_decorator_loses_nothing(s):
    class Sized(Box[int]):
        size: int = 0

    box = round_trip(s, Sized(1), Sized)
    box.size = 2
    with refused("$", "decorate this class"):
        s.serialize(box)


def test_keywords_that_go_to_a_base_cannot_be_known(s):
    class Mage(Actor):
        mana: int

        def __init__(self, mana: int, **rest):
            super().__init__(**rest)
            self.mana = mana

    with pytest.raises(TypeError, match="name each parameter"):
        s.serialize(Mage(1, name="ann"))


@pytest.mark.parametrize(
    ("declared", "reason"), [(tuple[int, *tuple[str, ...]], "unpacked"), (Annotated[Span, Tagged], "an instance of")]
)
def test_an_annotation_is_never_misread(s, declared, reason):
    with pytest.raises(TypeError, match=reason):
        s.contract(declared)
