"""After a type's first use, a compiled call enters no Python frame of ours for each value."""

import collections
import dataclasses
import datetime as dt
import enum
import functools
import io
import ipaddress
import pathlib
import sys
import zoneinfo
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, Literal

import attrs
import msgspec
import numpy as np
import pydantic
import pytest
from hypothesis import given

import shapeshift
from bench.shapes import SHAPES, Access, Colour, Item, Slotted
from shapeshift import Converter, Float32, Int16, Member, References, Surrogate, Tagged, TypeMode, Value
from shapeshift.cbor import CborSerializer
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from shapeshift.ubjson import UbjsonSerializer
from tests.combinations.generator import draws_with, examples
from tests.combinations.trials import REFUSALS, Trial
from tests.mapping.classes.test_flattening import ANN, Bill, Person
from tests.mapping.classes.test_unset import Patch
from tests.mapping.values.test_coercion import COERCED
from tests.mapping.values.test_marked_forms import MARKED

pytestmark = [pytest.mark.checkout, pytest.mark.skipif(not shapeshift.COMPILED, reason="pure mode is all bytecode")]
FORMATS = [JsonSerializer, MsgPackSerializer, UbjsonSerializer, CborSerializer]


def our_frames(call):
    """How often each of our Python functions is entered by the second call."""
    entered = collections.Counter()

    def note(frame, event, _):
        if event == "call" and frame.f_globals.get("__name__", "").startswith("shapeshift"):
            entered[frame.f_code.co_qualname] += 1

    call()
    sys.setprofile(note)
    try:
        call()
    finally:
        sys.setprofile(None)
    return entered


def assert_no_frame_for_each_value(job, values):
    """`job(values)` gives a call."""
    many, few = our_frames(job(values * 3)), our_frames(job(values))
    assert many == few, many - few


def assert_round_trip_is_compiled(s, values, declared):
    assert_no_frame_for_each_value(lambda some: lambda: s.serialize(some, list[declared]), values)

    def reading(some):
        data = s.serialize(some, list[declared])
        return lambda: s.deserialize(data, list[declared])

    assert_no_frame_for_each_value(reading, values)


def test_the_check_sees_a_frame_for_each_value():
    s = JsonSerializer()
    with pytest.raises(AssertionError):
        assert_no_frame_for_each_value(lambda some: lambda: [s.contract(int) for _ in some], [1])


@pytest.mark.parametrize("make", FORMATS)
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.name)
def test_each_shape_of_the_benchmark(shape, make):
    assert_round_trip_is_compiled(make(**shape.options), shape.values(20), shape.declared)


def is_compiled(draw):
    # Its hook calls `context.read`, which is the program's own choice.
    calls_back = "taken by hooks" in repr(draw.recipe)
    # With this option a model's floats are handed to pydantic, by way of Python functions of ours.
    calls_back |= "nan_as_null" in draw.options and "kind='pydantic" in repr(draw.recipe)
    return draw.format in ("json", "msgpack", "ubjson", "cbor") and draw.call == "whole" and not calls_back


def check_no_frame_for_each_value(trial):
    s, declared = trial.serializer(), list[trial.declared]

    def write(some):
        return s.serialize([trial.value() for _ in some], declared, **trial.context())

    def reading(some):
        data = write(some)
        return lambda: s.deserialize(data, declared, **trial.context())

    try:
        reading(range(3))()
    except REFUSALS:
        return
    assert_no_frame_for_each_value(lambda some: lambda: write(some), [0])
    assert_no_frame_for_each_value(reading, [0])


@examples(3)
@given(draws_with(is_compiled))
def test_the_value_of_a_draw(draw):
    check_no_frame_for_each_value(Trial(draw))


@dataclass
class Animal:
    name: str


@dataclass
class Dog(Animal):
    tricks: int = 0


@dataclass
class Wrapped:
    number: int


class WrappedConverter(Converter[Wrapped]):
    def read(self, decoder, context):
        return Wrapped(decoder.read_int())

    def write(self, encoder, value, context):
        encoder.write_int(value.number)


@dataclass
class Eventful:
    note: Annotated[str, Member(write_if=len)] = ""
    made: list[int] = dataclasses.field(default_factory=lambda: [1])
    later: int = dataclasses.field(init=False, default=3)
    rest: shapeshift.ExtensionData = dataclasses.field(default_factory=dict)

    def __before_serialize__(self):
        pass

    def __after_deserialize__(self):
        pass


@attrs.define
class Converted:
    number: int = attrs.field(converter=int)


class Model(pydantic.BaseModel):
    number: Annotated[int, pydantic.Field(ge=0)]
    link: pydantic.HttpUrl


class Event(msgspec.Struct, tag=True):
    number: int | msgspec.UnsetType = msgspec.UNSET


class Open(enum.Enum):
    KNOWN = 1

    @classmethod
    def _missing_(cls, value):
        return cls.KNOWN


ITEM = Item(1, "a", 1.5, True)
NOON = dt.datetime(2024, 3, 1, 12)
OTHERS = {
    "subclasses": (Animal, [Animal("a"), Dog("b")], {"types": [Dog]}),
    "subclasses in a union": (Animal | Wrapped, [Animal("a"), Dog("b"), Wrapped(1)], {"types": [Dog]}),
    "cases with the same members": (Item | Slotted, [ITEM, Slotted(1, "a", 1.5, True)], {}),
    "cases that are both text": (dt.date | str, [NOON.date(), "a", "2024-03-01"], {}),
    "pairs": (Annotated[Item | int, Tagged.pair()], [ITEM, 1], {}),
    "a converter": (Wrapped, [Wrapped(1)], {"converters": [WrappedConverter()]}),
    "a surrogate": (Wrapped, [Wrapped(1)], {"converters": [Surrogate(Wrapped, int, lambda w: w.number, Wrapped)]}),
    "callbacks and unknown members": (Eventful, [Eventful(rest={"x": Value(1)})], {}),
    "attrs converters": (Converted, [Converted(1)], {}),
    "pydantic": (Model, [Model(number=1, link="https://example.com/")], {}),
    "Struct": (Event, [Event(), Event(1)], {}),
    "enums by name": (tuple[Colour, Access], [(Colour.RED, Access.READ | Access.RUN)], {"enums": "name"}),
    "_missing_": (Open, [Open.KNOWN], {}),
    "sized numbers": (tuple[Int16, Float32], [(1, 0.5)], {}),
    "numbers as others": (tuple[complex, Fraction], [(1j, Fraction(1, 3))], {}),
    "paths and addresses": (
        tuple[pathlib.PurePosixPath, ipaddress.IPv4Address],
        [(pathlib.PurePosixPath("a"), ipaddress.IPv4Address(1))],
        {},
    ),
    "zones": (dt.datetime, [NOON, NOON.replace(tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))], {}),
    "other keys": (
        tuple[dict[float, int], dict[Colour, int], dict[tuple[int, int], int]],
        [({0.5: 1}, {Colour.RED: 1}, {(1, 2): 1})],
        {},
    ),
    "other collections": (
        tuple[collections.deque[int], collections.defaultdict[str, int], Sequence[int], Mapping[Literal["a"], int]],
        [(collections.deque([1]), collections.defaultdict(int, a=1), (1, 2), collections.OrderedDict(a=1))],
        {},
    ),
    "classes under Any": (Any, [ITEM, NOON, (1, 2), {1: 2}], {}),
    "tags under Any": (Any, [ITEM, NOON, (1, 2), {1: 2}], {"type_mode": TypeMode.AGGRESSIVE, "types": [Item]}),
    "absent members": (Patch, [Patch(), Patch("a", 1)], {}),
    "flattened members": (Person, [ANN], {}),
    "computed members": (Bill, [Bill(1)], {}),
    "other spellings": (tuple[*[row[0] for row in MARKED]], [tuple(row[1] for row in MARKED)], {}),
    "sorting": (tuple[Item, Any, set[int]], [(ITEM, {"b": {1: 2}, "a": {"c"}}, {1, 2})], {"sort_keys": True}),
    "every error": (Item, [ITEM], {"errors": "all"}),
    "Value": (Value, [Value({"a": [1, "b"]})], {}),
    "hooks": (Item, [ITEM], {"on_serialize": lambda *_: NotImplemented}),
}


@pytest.mark.parametrize("make", FORMATS[:2])
@pytest.mark.parametrize("name", OTHERS)
def test_what_has_no_peer_in_the_benchmark(name, make):
    declared, values, options = OTHERS[name]
    assert_round_trip_is_compiled(make(**options), values, declared)


@pytest.mark.parametrize("make", FORMATS[:2])
def test_references(make):
    assert_round_trip_is_compiled(make(references=References.ALLOW_CYCLES), [ITEM, Item(2, "b", 0.5, False)], Item)


class Creature:
    name: str

    def __init__(self):
        self.name, self._place, self.colour, self.friends = "a", (1, 2), Colour.RED, [{"a": {1}}, self]


@pytest.mark.parametrize("make", FORMATS[:2])
def test_whole_state(make):
    s = make(whole_state=True, types=[Creature, Colour])

    def reading(some):
        return functools.partial(s.deserialize, s.serialize([Creature() for _ in some]))

    assert_no_frame_for_each_value(reading, [0] * 5)
    assert_no_frame_for_each_value(lambda some: functools.partial(s.serialize, [Creature() for _ in some]), [0] * 5)


@pytest.mark.parametrize("make", FORMATS)
@pytest.mark.parametrize("declared", [Item, Converted])
@pytest.mark.parametrize("source", [bytes, io.BytesIO])
@pytest.mark.parametrize("kind", ["documents", "sequence"])
def test_streams(make, declared, source, kind):
    s, values = make(), [ITEM if declared is Item else Converted(1)] * 5
    write, read = getattr(s, f"write_{kind}"), getattr(s, f"iter_{kind}")

    def reading(some):
        write(file := io.BytesIO(), some, declared)
        return lambda: list(read(source(file.getvalue()), declared))

    assert_no_frame_for_each_value(reading, values)
    assert_no_frame_for_each_value(lambda some: lambda: write(io.BytesIO(), iter(some), declared), values)


@pytest.mark.parametrize("make", FORMATS)
@pytest.mark.parametrize("source", [bytes, io.BytesIO])
def test_entries_and_wildcards(make, source):
    s = make()

    def entries(some):
        data = s.serialize(dict(enumerate(some)))
        return lambda: list(s.iter_entries(source(data), Item, key=int))

    def matches(some):
        data = s.serialize({"rows": [{"other": item, "items": [item, item]} for item in some]})
        return lambda: list(s.iter_fragments(source(data), "$.rows[*].items[*]", Item))

    assert_no_frame_for_each_value(entries, [ITEM] * 5)
    assert_no_frame_for_each_value(matches, [ITEM] * 5)


@pytest.mark.parametrize("make", FORMATS)
def test_iterators_and_nested_arrays(make):
    s, declared = make(arrays="nested"), dict[str, Iterable[Item]]
    assert_no_frame_for_each_value(lambda some: lambda: s.write_file(io.BytesIO(), {"a": iter(some)}, declared), [ITEM])
    assert_no_frame_for_each_value(lambda some: functools.partial(s.serialize, np.array(some)), [[0.5, 1.5]])


def test_a_type_that_is_written_in_the_call_is_mapped_once():
    s = JsonSerializer()
    assert not our_frames(lambda: (s.deserialize(b"[1]", list[Item | int]), s.deserialize(b"[1]", list[int | Item])))


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.name)
def test_plain_data(shape, text):
    s, declared = JsonSerializer(**shape.options), list[shape.declared]

    def reading(some):
        data = s.to_plain(some, declared, text=text)
        return lambda: s.from_plain(data, declared)

    assert_no_frame_for_each_value(lambda some: lambda: s.to_plain(some, declared, text=text), shape.values(20))
    assert_no_frame_for_each_value(reading, shape.values(20))


@pytest.mark.parametrize(("data", "declared", "_"), COERCED)
def test_coercion(data, declared, _):
    s = JsonSerializer(coerce=True)

    def reading(some):
        return functools.partial(s.deserialize, s.serialize(some), list[declared])

    assert_no_frame_for_each_value(reading, [data])
