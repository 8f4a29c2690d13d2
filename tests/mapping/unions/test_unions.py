import datetime as dt
import enum
import json
import random
from dataclasses import dataclass, field, make_dataclass
from decimal import Decimal
from typing import Annotated, Any, Generic, Literal, TypedDict, TypeVar

import msgpack
import pytest

from shapeshift import Int8, Surrogate, Tagged, TypeMode
from shapeshift.json import JsonSerializer, deserialize, serialize
from shapeshift.msgpack import MsgPackSerializer
from tests.strategies import Color
from tests.support import assert_same, read, refused, round_trip, wire


@dataclass
class Card:
    pan: str


@dataclass
class Bank:
    iban: str


@dataclass
class Ok:
    ok: Literal[True]


@dataclass
class Bad:
    ok: Literal[False]


@dataclass
class Small:
    a: int


@dataclass
class Big:
    a: int
    b: int


@dataclass
class On:
    pass


@dataclass
class Off:
    pass


@dataclass
class Worded:
    a: str


@dataclass
class Cat:
    lives: int = 9
    kind: Literal["cat"] = "cat"


@dataclass
class Dog:
    kind: Literal["dog", "puppy"] = "dog"


@pytest.mark.parametrize(
    ("value", "declared", "written"),
    [
        (Bank("x"), Card | Bank, {"iban": "x"}),
        (Bad(False), Ok | Bad, {"ok": False}),
        (Big(1, 2), Small | Big, {"a": 1, "b": 2}),
        (Small(1), Big | Small, {"a": 1}),
        (On(), On | Off, {}),
        (Off(), On | Off, {"$type": "Off"}),
        (Worded("x"), Small | Worded, {"a": "x"}),
        (Dog("puppy"), Cat | Dog | None, {"kind": "puppy"}),
        (1, float | int, 1),
        (1.0, int | float, 1.0),
        (True, int | bool | list[int], True),
        (["a"], list[int] | list[str], ["a"]),
        ([1], list[float] | list[int], {"$t": "list[int]", "$v": [1]}),
        ((1,), list[int] | tuple[int, ...], {"$t": "tuple[int, ...]", "$v": [1]}),
        ("x", dt.date | str, "x"),
        ("2024-01-02", dt.date | str, {"$t": "str", "$v": "2024-01-02"}),
        (Color.RED, str | Color, {"$t": "Color", "$v": "red"}),
        ({"z": 1}, Small | dict[str, int], {"z": 1}),
        ({"a": 1, "z": 1}, Small | dict[str, int], {"a": 1, "z": 1}),
        ({"a": 1}, dict[str, int] | Small, {"$t": "dict[str, int]", "$v": {"a": 1}}),
        ({"$type": "On"}, On | dict[str, str], {"$t": "dict[str, str]", "$v": {"$type": "On"}}),
        ({"$type": "On"}, int | dict[str, str], {"$type": "On"}),
    ],
)
def test_only_a_value_that_would_read_as_another_case_is_tagged(s, value, declared, written):
    assert_same(wire(s, value, declared), written)
    round_trip(s, value, declared)


def test_numbers_keep_their_type(s):
    for value in (1, 1.5, Decimal(1), Decimal("1.5"), "1.5"):
        round_trip(s, value, Decimal | float | int | str)
        round_trip(s, value, str | float | Decimal | int)


def test_equal_unions_in_another_order_are_not_confused(s):
    assert [type(read(s, [{}], list[declared])[0]) for declared in (On | Off, Off | On, On | Off)] == [On, Off, On]


def test_a_tag_is_read_in_any_position(s):
    assert read(s, {"a": 1, "b": 2, "$type": "Small"}, Small | Big) == Small(1)
    assert read(s, {"$v": [1], "$t": "tuple[int, ...]"}, list[int] | tuple[int, ...]) == (1,)
    for plain, reason in [
        ({"$type": "Card"}, "not registered as a kind of On | Off (known: Off, On)"),
        ({"$type": 5}, "expected the name of a type"),
        ({"$t": "On"}, "a wrapper has"),
        ({"$t": "On", "$v": {}, "x": 1}, "a wrapper has"),
    ]:
        with refused("$", reason):
            read(s, plain, On | Off)


def test_a_worse_fit_never_hides_a_wrong_member(s):
    with refused("$.b", "expected int, found a string") as caught:
        read(s, {"a": 1, "b": "two"}, Small | Big)
    assert "Small: its members fit less well" in str(caught.value)


def test_a_failure_says_why_each_case_did_not_fit(s):
    with refused("$[0]") as caught:
        read(s, [{"a": None}], list[Small | Worded | Card | int])
    for part in ("Small: .a: expected int", "Worded: .a: expected str", 'Card: it needs the member "pan"', "int: "):
        assert part in str(caught.value)
    with refused("$", 'Cat: its kind cannot be string "cow"; Dog: its kind cannot be string "cow"'):
        read(s, {"kind": "cow"}, Cat | Dog)
    with refused("$", "expected Card | Bank, found a string"):
        read(s, "x", Card | Bank)
    with refused("$", "expected Card | Bank, found Small"):
        s.serialize(Small(1), Card | Bank)
    with refused("$", "list[int]: [0]: expected int, found None; list[str]: [0]: expected str"):
        s.serialize([None], list[int] | list[str])


def test_without_metadata_an_ambiguous_value_is_bare(make):
    bare = make(type_mode=TypeMode.NONE)
    round_trip(bare, On(), On | Off)
    assert wire(bare, Off(), On | Off) == {}
    assert wire(bare, "2024-03-01", dt.date | str) == "2024-03-01"


BUILT = []


@dataclass
class Left:
    inner: "Left | Right | None"
    mark: int

    def __post_init__(self):
        BUILT.append(self)


@dataclass
class Right:
    inner: "Left | Right | None"
    mark: str

    def __post_init__(self):
        BUILT.append(self)


def test_nested_unions_do_not_blow_up(s):
    depth = 25
    value = None
    for _ in range(depth):
        value = Right(value, "x")
    BUILT.clear()
    data = s.serialize(value, Left | Right)
    assert len(BUILT) <= depth**3
    BUILT.clear()
    assert s.deserialize(data, Left | Right) == value
    assert len(BUILT) <= depth**2
    plain = {"inner": None, "mark": None}
    for _ in range(depth):
        plain = {"inner": plain, "mark": "x"}
    with refused("$", "fits no case") as caught:
        read(s, plain, Left | Right)
    assert len(str(caught.value)) < 1000


def test_a_tag_member(make):
    pets = Annotated[Cat | Dog | Small, Tagged("kind")]
    assert wire(make(), [Small(1), Cat()], list[pets]) == [{"kind": "Small", "a": 1}, {"lives": 9, "kind": "cat"}]
    round_trip(make(unknown="error", omit_defaults=True), [Small(1), Cat(), Dog("puppy"), None], list[pets | None])
    assert read(make(), {"a": 1, "kind": "Small"}, pets) == Small(1)
    for plain in ({"a": 1}, {"kind": "cow"}, {"kind": []}):
        with refused("$", "expected the member \"kind\" to be one of 'cat', 'dog', 'puppy', 'Small'"):
            read(make(), plain, pets)
    assert wire(make(), Off(), Annotated[On | Off, Tagged("t", tags={On: 1, Off: 0})]) == {"t": 0}


def test_a_tag_pair(s):
    declared = Annotated[On | Off | int | list[str], Tagged.pair()]
    assert wire(s, [Off(), 1, ["a"]], list[declared]) == [["Off", {}], ["int", 1], ["list[str]", ["a"]]]
    round_trip(s, [Off(), 1, ["a"]], list[declared])
    for plain in ([], ["int"], ["int", 1, 2]):
        with refused("$", "a tag and one value"):
            read(s, plain, declared)


@pytest.mark.parametrize(
    ("declared", "reason"),
    [
        (Annotated[On | int, Tagged("kind")], "Tagged.pair"),
        (Annotated[On | Small, Tagged("a")], "make it a Literal"),
        (Annotated[On | Off, Tagged("kind", tags={On: "x", Off: "x"})], "same tag"),
    ],
)
def test_tags_that_cannot_work(s, declared, reason):
    with pytest.raises(TypeError, match=reason):
        s.contract(declared)


def test_typed_dict_cases(s):
    class Click(TypedDict):
        kind: Literal["click"]
        at: tuple[int, int]

    class Key(TypedDict):
        kind: Literal["key"]
        at: dt.date

    events = [{"kind": "key", "at": dt.date(2024, 1, 1)}, {"kind": "click", "at": (1, 2)}]
    round_trip(s, events, list[Click | Key])
    round_trip(s, events, list[Annotated[Click | Key, Tagged("kind")]])
    round_trip(s, events, list[Annotated[Click | Key, Tagged.pair()]])


def test_a_union_with_any(s):
    round_trip(s, [Small(1), {"z": 1}, "x", None], list[Small | Any])


def test_leaving_out_a_default_can_make_a_tag_necessary(make):
    @dataclass
    class Sparse:
        a: int
        b: list[int] = field(default_factory=list)

    assert wire(make(omit_defaults=True), Sparse(1), Small | Sparse) == {"$type": "Sparse", "a": 1}


def test_a_string_prefers_str_to_a_type_that_also_reads_strings():
    assert serialize("1", int | str) == b'"1"'
    assert deserialize(b'"1"', Decimal | str) == "1"


class Answer(enum.Enum):
    YES = 1
    UNKNOWN = None


def test_a_value_that_is_written_as_null_stays_apart_from_none(make):
    values = [Answer.YES, Answer.UNKNOWN, None]
    assert wire(make(), values, list[Answer | None]) == [1, {"$t": "Answer", "$v": None}, None]
    round_trip(make(), values, list[Answer | None])
    round_trip(make(), [*values, "a"], list[Answer | str | None])
    s = make(converters=[Surrogate(Small, int | None, lambda small: small.a or None, lambda a: Small(a or 0))])
    round_trip(s, [Small(0), Small(1), None], list[Small | None])


T = TypeVar("T")


@dataclass
class Cell(Generic[T]):
    item: T


@dataclass
class NamedCell(Cell[T]):
    name: str = ""


@pytest.mark.parametrize("mode", [TypeMode.AUTO, TypeMode.AGGRESSIVE])
def test_cases_of_one_generic_class_keep_their_arguments(make, mode):
    s, declared = make(types=[NamedCell], type_mode=mode), Cell[list[int]] | Cell[set[int]]
    for value in (Cell([1]), Cell({1}), NamedCell([1])):
        round_trip(s, value, declared)
    with refused("$", "would read back as NamedCell[list[int]]"):
        s.serialize(NamedCell({1}), declared)


def test_a_sized_type_is_named_as_spelled(s):
    unordered = {1} if s.format_name == "cbor" else [1]
    assert wire(s, {1}, list[Int8] | set[Int8]) == {"$t": "set[Int8]", "$v": unordered}


built = []


@dataclass
class Counted:
    inner: "Counted | Titled | None"
    last: int


@dataclass
class Titled:
    inner: "Counted | Titled | None"
    last: str

    def __post_init__(self):
        built.append(None)


def test_writing_nested_trials_costs_at_most_depth_times_size(s):
    value, depth = None, 30
    for _ in range(depth):
        value = Titled(value, "a")
    built.clear()
    data = s.serialize(value, Counted | Titled)
    assert len(built) <= depth**2
    assert b"$" not in data
    assert s.deserialize(data, Counted | Titled) == value


def test_a_late_tag_is_found_as_a_first_one_is():
    cases = [make_dataclass(name, [("size", int), ("kinds", Any, None)]) for name in ("Short", "Long")]
    declared, chance = Annotated[cases[0] | cases[1], Tagged("kind")], random.Random(1)
    others = [("kinds", {"kind": "Short"}), ("kin", "Short"), ("\xe9", [1.5]), ("k" * 40, None), ("", "kind")]
    for _ in range(200):
        entries = [("kind", "Long"), ("size", 3), *chance.sample(others, chance.randrange(6))]
        expected = JsonSerializer().deserialize(json.dumps(dict(entries)), declared)
        chance.shuffle(entries)
        text = json.dumps(dict(entries), separators=chance.choice([(",", ":"), (", ", ": "), (",", " :")]))
        text = text.replace('"kind"', chance.choice(['"kind"', '"k\\u0069nd"']))
        packed = msgpack.packb(dict(entries)).replace(b"\xa4kind", chance.choice([b"\xa4kind", b"\xd9\x04kind"]))
        assert JsonSerializer().deserialize(text, declared) == expected
        assert MsgPackSerializer().deserialize(packed, declared) == expected
