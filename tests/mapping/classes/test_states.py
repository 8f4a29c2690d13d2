"""`whole_state`, on classes that were not written to be saved."""

import array
import collections
import datetime as dt
import enum
import functools
import gc
import io
import pickle
import random
import sys
import threading
import types
import zoneinfo
from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Generic, NamedTuple, TypeVar
from xml.dom import minicompat, minidom

import attrs
import numpy as np
import pydantic
import pytest
from hypothesis import given

from shapeshift import Member, References, TypeMode, class_options
from shapeshift.json import JsonSerializer
from tests.strategies import build, classes_in, typed_values
from tests.support import read, refused, round_trip, wire

HERE = sys.modules[__name__]
T = TypeVar("T")
RUN = []


@pytest.fixture
def s(referring):
    RUN.clear()
    return referring(whole_state=True, types=HERE)


def again(s, value, declared=Any):
    return s.deserialize(s.serialize(value, declared), declared)


class Thing:
    class Mood(enum.Enum):
        CALM = 1

    def __init__(self, **attributes):
        RUN.append("init")
        vars(self).update(attributes)

    def method(self):
        pass

    @property
    def power(self):
        return 1

    @power.setter
    def power(self, _):
        RUN.append("setter")

    @functools.cached_property
    def cached(self):
        return 2


class Slotted:
    __slots__ = ("__dict__", "__hidden", "empty", "size")

    def __init__(self):
        self.__hidden, self.size, self.other = 1, 2, 3


@dataclass(frozen=True, slots=True)
class Frozen:
    size: int
    tags: tuple[str, ...] = ()
    seed: InitVar[int] = 0

    def __post_init__(self, seed):
        RUN.append("post_init")

    def __after_deserialize__(self):
        RUN.append("after")


@attrs.frozen(cache_hash=True)
class Defined:
    name: str
    _parts: tuple[int, ...] = attrs.Factory(tuple)


class Box(Generic[T]):
    item: T

    def __init__(self, item):
        self.item = item


class Pair(NamedTuple):
    left: Any
    right: Any


class Inventory(list[int]):
    pass


class Index(collections.defaultdict):
    def __init__(self, owner):
        super().__init__(list)
        self.owner = owner


class Private(pydantic.BaseModel):
    size: int
    _note: str = ""


def test_every_attribute_travels_and_no_constructor_runs(s):
    model = Private(size=1)
    model._note = "a"
    thing = Thing(_z=Slotted(), a=Frozen(1), b={Defined("a")}, c=Box[int](1), d=model)
    assert thing.cached == 2
    RUN.clear()
    back = again(s, thing, Thing)
    assert RUN == ["after"] and list(vars(back)) == list(vars(thing))
    assert back._z.__getstate__() == thing._z.__getstate__() and not hasattr(back._z, "empty")
    assert (back.a, back.b, back.c.item, back.d) == (thing.a, thing.b, 1, model)


KEPT = [
    (1, [2, {3}], frozenset({(4,)})),
    {1: "a", (2, 3): b"b", Thing.Mood.CALM: None, "$type": Decimal("1.0")},
    dt.datetime(2026, 11, 1, 1, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("America/New_York")),
    collections.deque([1], 3),
    collections.deque([1]),
    collections.defaultdict(set, a={1}),
    collections.defaultdict(Thing),
    collections.defaultdict(None, {1: 2}),
    collections.Counter("aab"),
    collections.OrderedDict(b=1, a=2),
    array.array("d", [0.5]),
    range(1, 9, 2),
    Pair(1, (2,)),
    bytearray(b"a"),
]


@pytest.mark.parametrize("value", KEPT, ids=lambda value: type(value).__name__)
def test_an_attribute_keeps_its_type(make, value):
    assert repr(again(make(whole_state=True, types=HERE), Thing(a=value)).a) == repr(value)
    assert repr(again(make(type_mode=TypeMode.AGGRESSIVE, types=HERE), value)) == repr(value)


@given(typed_values)
def test_annotated_or_not_a_value_reads_back(referring, typed):
    round_trip(referring(whole_state=True, types=classes_in(typed[0])), typed[1], build(typed[0]))


def test_generators_arrays_and_subclasses_of_collections(s):
    class Queues:
        recent: collections.deque[int]
        counts: collections.defaultdict[str, int]

    chance, inventory, queues = random.Random(1), Inventory([1, 2]), Queues()
    inventory.limit, queues.recent, queues.counts = 5, collections.deque([1], 2), collections.defaultdict(float)
    thing = Thing(a=chance, b=chance, c=np.eye(2), d=inventory, e=types.SimpleNamespace(x=(1,)))
    thing.index = Index(thing)
    thing.index["a"].append(1)
    back = again(s, thing)
    assert back.a is back.b and back.a.random() == chance.random() and (back.c == thing.c).all() and back.e == thing.e
    assert (type(back.d), back.d, back.d.limit) == (Inventory, [1, 2], 5)
    assert (back.index.owner, back.index, back.index.default_factory) == (back, {"a": [1]}, list)
    assert repr(vars(again(s, queues, Queues))) == repr(vars(queues))
    with refused("$[0]", "expected int"):
        s.serialize(Inventory("a"))


class Locked:
    count: int
    lock: "threading.Lock"

    def __init__(self):
        self.count, self.lock = 1, threading.Lock()

    def __getstate__(self):
        return {"count": str(self.count)}

    def __setstate__(self, state):
        self.count, self.lock = int(state["count"]), threading.Lock()


class Packed:
    def __getstate__(self):
        return (1, self)

    def __setstate__(self, state):
        self.number, self.itself = state


class Trimmed:
    kept: int
    cache: list

    def __getstate__(self):
        return {"kept": 1}


def test_a_classs_own_state_methods(s):
    locked, packed, trimmed = again(s, [Locked(), Packed(), Trimmed()])
    assert locked.count == 1 and not locked.lock.locked()
    assert (packed.number, packed.itself) == (1, packed) and vars(trimmed) == {"kept": 1}


class Named:
    def __init__(self, name):
        self.friends, self.ranks, self.name = set(), {}, name

    def __eq__(self, other):
        return self.name == other.name

    def __hash__(self):
        return hash(self.name)


class Restored(Named):
    def __setstate__(self, state):
        vars(self).update(state)


@pytest.mark.parametrize("cls", [Named, Restored])
def test_a_cycle_passes_through_any_attribute(s, cls):
    a, b = cls("a"), cls("b")
    for one, other in ((a, b), (b, a)):
        one.friends |= {one, other}
        one.ranks = {"first": 0, (other, 1): 1, other: 2, "last": 3}
        one.pair, one.frozen = Pair(one, (other,)), frozenset({Thing(owner=one)})
    back = again(s, a, cls)
    (other,) = back.friends - {back}
    assert other.friends == {back, other} and back in other.friends and other.name == "b"
    assert (
        list(other.ranks.items()) == [("first", 0), ((back, 1), 1), (back, 2), ("last", 3)] and other.ranks[back] == 2
    )
    assert back.pair.left is back and other.pair.right[0] is back and next(iter(back.frozen)).owner is back


def test_a_frozenset_that_could_not_be_hashed_is_refused_on_saving(s):
    late = Named("a")
    late.friends = frozenset({late})
    with refused("$.friends", "would not read back"):
        s.serialize(late)
    late.friends, late.after = set(), frozenset({late})
    back = again(s, late)
    assert back in back.after


class Typed:
    size: int
    level: Annotated[int, Member(aliases=["rank"])] = 1
    on_hit: Callable[[], None] | None = None
    log: "io.TextIOWrapper | None" = None


def typed(**attributes):
    value = Typed()
    vars(value).update(attributes)
    return value


@pytest.mark.parametrize(
    ("value", "path", "reason"),
    [
        (Thing(a=[sys.__stdin__]), "$.a[0]", "cannot be saved; leave the attribute out"),
        (Thing(a=lambda: 1), "$.a", "this lambda has no name"),
        (Thing(a=threading.Thread), "$.a", "threading.Thread is not registered"),
        (Thing(a=pydantic.SecretStr("a")), "$.a", "is a secret"),
        (Thing(a=collections.UserDict()), "$.a", "UserDict is not registered"),
        (Thing(a=References.OFF), "$.a", "References is not registered"),
        (Thing(a=type("Word", (str,), {})()), "$.a", "Word is not registered"),
        (Thing(a=collections.defaultdict(lambda: 1)), "$.a", "this lambda has no name"),
        (Thing(method=1), "$.method", "a method of Thing"),
        (Thing(__doc__=1), "$.__doc__", "a dunder"),
        (typed(size="a"), "$.size", "expected int"),
        (typed(), "$.size", "is annotated and has no value"),
        (typed(size=1, rank=2), "$.rank", "an alias of another"),
        (typed(size=1, log=sys.__stdin__), "$.log", "leave the attribute out"),
        (typed(size=1, on_hit=len), "$.on_hit", "builtins.len is not registered"),
    ],
)
def test_what_cannot_be_saved(s, value, path, reason):
    with refused(path, reason):
        s.serialize(value)


@pytest.mark.parametrize(
    ("data", "path", "reason"),
    [
        *[({name: 1}, f"$.{name}", "a dunder") for name in ("__class__", "__dict__", "__eq__")],
        ({"method": 1}, "$.method", "a method"),
        ({"power": 1}, "$.power", "a property"),
        *[
            ({"a": {"$type": name}}, "$.a", "not registered")
            for name in ("Lock", "JsonSerializer", "type", "os.system")
        ],
        ({"a": {"$t": "defaultdict with factory", "$v": ["open", {}]}}, "$.a", "not in types="),
        ({"a": {"$t": "Random", "$v": [3, [1], None]}}, "$.a", "expected Random"),
        ({"$state": 1}, '$["$state"]', "takes no such key"),
    ],
)
def test_what_a_document_cannot_do(s, data, path, reason):
    with refused(path, reason):
        read(s, data, Thing)
    assert RUN == []


def test_a_duplicate_attribute():
    for text, declared in (('{"a":1,"a":2}', Thing), ('{"size":1,"rank":1,"level":2}', Typed)):
        with refused(None, "duplicate key"):
            JsonSerializer(whole_state=True).deserialize(text, declared)


def test_an_older_save(s):
    assert vars(read(s, {"size": 1, "rank": 2, "retired": 3}, Typed)) == {"size": 1, "level": 2, "retired": 3}
    assert read(s, {"size": 1}, Typed).level == 1
    assert read(s, {"size": 1, "retired": 3}, Frozen) == Frozen(1) and read(s, {"name": "a"}, Defined) == Defined("a")
    with refused("$", 'missing required member "size"'):
        read(s, {}, Typed)
    with refused("$.retired", "has no slot"):
        read(s.replace(unknown="error"), {"size": 1, "retired": 3}, Frozen)
    with refused(None) as caught:
        read(s.replace(errors="all"), {"level": "a", "b": {"$type": "Nobody"}}, Typed)
    assert [fault.code for fault in caught.value.errors] == ["type", "tag", "missing"]


def test_settings_for_attributes(s):
    @dataclass
    class Cached:
        cache: Annotated[list, Member(ignore=True)] = field(default_factory=list)

    assert again(s, Cached([len]), Cached) == Cached()
    changed = s.replace(members={Thing: {"file": Member(ignore=True), "health": Member(aliases=["hp"])}})
    assert vars(again(changed, Thing(file=sys.__stdin__, health=(1,)))) == {"health": (1,)}
    assert vars(read(changed, {"hp": 1, "file": 2}, Thing)) == {"health": 1}


def test_one_class_of_an_ordinary_serializer(make):
    @dataclass
    class Outer:
        thing: Thing
        loose: Any

    s = make(classes={Thing: class_options(whole_state=True)})
    back = again(s, Outer(Thing(a=(1,)), (1,)), Outer)
    assert (back.thing.a, back.loose) == ((1,), [1]) and s.references is References.OFF
    assert list(wire(s.replace(sort_keys=True), Thing(b=1, a=2))) == ["a", "b"]


def test_the_options():
    s = JsonSerializer(types=HERE).replace(whole_state=True)
    assert s.references is References.ALLOW_CYCLES and pickle.loads(pickle.dumps(s)) == s
    assert JsonSerializer(whole_state=True, references=References.OFF).references is References.OFF
    assert Thing in s.types and ("Thing.Mood", Thing.Mood) in s.types and Decimal not in s.types


class Watching:
    seen = []  # noqa: RUF012

    def __init__(self, number):
        self.number, self.chance, self.tags = number, random.Random(1), collections.defaultdict(list, a=[1])
        self.peers = {self}

    def __hash__(self):
        self.seen.append(gc.isenabled())
        return self.number

    def __after_deserialize__(self):
        self.seen.append(gc.isenabled())


def test_user_code_never_runs_with_the_collector_paused(referring):
    s = referring(whole_state=True, types=[Watching])
    data = s.serialize([Watching(number) for number in range(5)])
    for _ in range(3):
        s.deserialize(data)
    assert set(Watching.seen) == {True}
    assert gc.isenabled()


class SetsOnly:
    __slots__ = ("__dict__", "in_slot", "state")

    def __setstate__(self, state):
        self.state = state


@pytest.mark.parametrize("names", [(), ("in_slot",), ("in_dict",), ("in_slot", "in_dict")])
def test_a_lone_setstate_gets_what_pickle_gives_it(referring, names):
    s, value = referring(whole_state=True), SetsOnly()
    for name in names:
        setattr(value, name, 1)
    ours, theirs = s.deserialize(s.serialize(value, SetsOnly), SetsOnly), pickle.loads(pickle.dumps(value))
    assert getattr(ours, "state", "not called") == getattr(theirs, "state", "not called")


def test_a_document_of_the_standard_library(referring):
    s = referring(whole_state=True, types=[minidom, minicompat])
    document = minidom.parseString("<a x='1'><b>text</b>" + "<c/>" * 200 + "</a>")
    assert s.deserialize(s.serialize(document, minidom.Document), minidom.Document).toxml() == document.toxml()


class Login:
    def __init__(self, user: str, password: Annotated[str, Member(ignore=True)] = "unset"):
        self.user, self._password = user, password


def test_a_mark_on_a_parameter_holds_for_its_attribute(referring):
    s = referring(whole_state=True)
    data = s.serialize(Login("ann", "hunter2"), Login)
    assert b"hunter2" not in data
    assert vars(s.deserialize(data, Login)) == {"user": "ann", "_password": "unset"}
