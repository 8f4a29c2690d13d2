import dataclasses
import functools
import gc
import pickle
import weakref
from dataclasses import InitVar, dataclass, field
from typing import Any, ClassVar, Optional

import pytest

from shapeshift import DecoderError
from shapeshift.json import JsonSerializer, deserialize, serialize
from tests.support import read, refused, round_trip, wire


@dataclass
class Line:
    sku: str
    quantity: int
    price: float = 0.0


@dataclass(slots=True, frozen=True)
class Order:
    id: int
    lines: list[Line]
    note: str | None = None
    tags: dict[str, bool] = field(default_factory=dict)


@dataclass
class Ring:
    value: int
    nxt: Optional["Ring"] = None


def test_nested_classes(s):
    order = Order(1, [Line("a", 2, 0.5), Line("é", -1)], "soon", {"gift": True})
    round_trip(s, order, Order)
    assert s.serialize(order) == s.serialize(order, Order) == s.serialize(dataclasses.asdict(order))


def test_a_recursive_class(s):
    round_trip(s, Ring(1, Ring(2, Ring(3))), Ring)


def test_members_in_any_order_with_defaults_and_strangers(s):
    first = read(s, {"extra": [{"deep": None}], "lines": [{"quantity": 1, "sku": "a"}], "id": 7, "$x": 1}, Order)
    assert first == Order(7, [Line("a", 1)])
    assert first.tags is not read(s, {"id": 1, "lines": []}, Order).tags


@pytest.mark.parametrize("slots", [False, True])
@pytest.mark.parametrize("width", [0, 1, 16, 29, 30, 31, 64, 65, 300])
def test_any_width(s, width, slots):
    names = [f"member_{'x' * (number % 40)}{number}" for number in range(width)]
    cls = dataclasses.make_dataclass("Wide", [(name, int) for name in names], slots=slots)
    values = [cls(*range(start, start + width)) for start in range(80)]
    for value in round_trip(s, values, list[cls]):
        assert slots or list(vars(value)) == names
    assert read(s, dict(reversed(list(zip(names, range(width), strict=True)))), cls) == values[0]
    if names:
        with refused("$", f'"{names[-1][:40]}'):
            read(s, dict.fromkeys(names[:-1], 0), cls)


def test_instances_that_are_read_behave_like_any_other(s):
    @dataclass
    class Base:
        __slots__ = ("a",)
        a: int

    @dataclass
    class Mixed(Base):
        b: list[Any]
        c: str

    for value in read(s, [{"a": 1, "b": [], "c": "c"}] * 100, list[Mixed]):
        del value.c
        value.extra = 1
        value.c = "again"
        assert vars(value) == {"b": [], "extra": 1, "c": "again"}
        assert wire(s, value) == {"a": 1, "b": [], "c": "again"}
    value.b.append(value)
    watcher = weakref.ref(value)
    del value
    gc.collect()
    assert watcher() is None
    assert pickle.loads(pickle.dumps(read(s, {"sku": "a", "quantity": 1}, Line))) == Line("a", 1)


def test_an_instance_whose_dict_was_rearranged(s):
    line = Line("a", 1)
    s.serialize([line] * 3)
    line.__dict__ = {"price": 2.0, "other": 0, "quantity": 3, "sku": "b"}
    assert wire(s, line) == {"sku": "b", "quantity": 3, "price": 2.0}
    del line.sku
    with refused("$.sku", "Line.sku has no value"):
        s.serialize(line)


@pytest.mark.parametrize(
    ("line", "path", "reason"),
    [
        ({"sku": "a", "quantity": "12"}, "$.lines[1].quantity", "expected int, found a string"),
        ({"sku": "a", "quantity": True}, "$.lines[1].quantity", "expected int, found a boolean"),
        (
            {"sku": "a", "quantity": 1.9},
            "$.lines[1].quantity",
            "expected int, found a number that is not exactly an integer",
        ),
        ({"sku": None, "quantity": 1}, "$.lines[1].sku", "expected str, found null"),
        ({"sku": 5, "quantity": 1}, "$.lines[1].sku", "expected str, found a number"),
        ({"sku": [], "quantity": 1}, "$.lines[1].sku", "expected str, found a vector"),
        ({"sku": "a", "quantity": 1, "price": False}, "$.lines[1].price", "expected float, found a boolean"),
        ({"sku": "a"}, "$.lines[1]", 'missing required member "quantity" of Line'),
        (None, "$.lines[1]", "expected Line, found null"),
        ([], "$.lines[1]", "expected Line, found a vector"),
    ],
)
def test_reading_is_strict(s, line, path, reason):
    with refused(path, reason) as caught:
        read(s, {"id": 1, "lines": [{"sku": "a", "quantity": 1}, line]}, Order)
    assert str(caught.value) == f"{path}: {reason}"


@pytest.mark.parametrize(
    ("order", "path", "reason"),
    [
        (Order(True, []), "$.id", "expected int, found bool"),
        (Order(1.0, []), "$.id", "expected int, found float"),
        (Order(None, []), "$.id", "expected int, found None"),
        (Order(1, ()), "$.lines", "expected list, found tuple"),
        (Order(1, [{"sku": "a"}]), "$.lines[0]", "expected Line, found dict"),
        (Order(1, [Line(b"a", 1)]), "$.lines[0].sku", "expected str, found bytes"),
        (Order(1, [], tags={"a b": 1}), '$.tags["a b"]', "expected bool, found int"),
        (Order(1, [], tags={1: True}), "$.tags[1]", "expected str for a key"),
        (Order(1, [Line("a", 1, 10**400)]), "$.lines[0].price", "too large for float"),
    ],
)
def test_writing_is_as_strict(s, order, path, reason):
    with refused(path, reason):
        s.serialize(order)


def test_an_integer_serves_as_a_float(s):
    assert type(read(s, {"sku": "a", "quantity": 1, "price": 2}, Line).price) is float
    assert type(wire(s, Line("a", 1, 2))["price"]) is float


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ('{"sku":"a","sku":"b","quantity":1}', "$.sku"),
        ('{"sku":"a","quantity":1,"s\\u006bu":"b"}', "$.sku"),
        ('{"x":1,"sku":"a","quantity":1,"x":1}', "$.x"),
        ("{" + "".join(f'"x{number % 99}":0,' for number in range(100)) + '"sku":"a","quantity":1}', "$.x0"),
    ],
)
def test_a_duplicate_member_is_an_error(text, path):
    with refused(path, "duplicate key"):
        deserialize(text, Line)


@pytest.mark.parametrize("skipped", [b"[1,]", b'"\xff"', b'"\\x"', b"01", b"nul", b'{"a"}', b'"\\ud800"'])
def test_a_skipped_member_is_checked_too(skipped):
    with pytest.raises(DecoderError):
        deserialize(b'{"sku":"a","quantity":1,"other":' + skipped + b"}", Line)


def test_a_subclass_is_never_sliced(s):
    @dataclass
    class Gift(Line):
        wrapping: str = ""

    with refused("$.lines[0]", "Gift is not registered as a kind of Line; pass types=[Gift] to the serializer"):
        s.serialize(Order(1, [Gift("a", 1)]))


def test_post_init_runs_and_its_exception_is_the_cause(s):
    @dataclass
    class Span:
        start: int
        stop: int

        def __post_init__(self):
            self.length = 1 // (self.stop - self.start)

    assert read(s, {"start": 1, "stop": 2}, Span).length == 1
    with refused("$[0]", "Span.__post_init__ raised ZeroDivisionError") as caught:
        read(s, [{"start": 1, "stop": 1}], list[Span])
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_constructor_is_bypassed_only_where_the_result_is_the_same(s):
    @dataclass
    class Written:
        name: str

        def __init__(self, name):
            self.name = name.upper()

    @dataclass
    class Guarded:
        name: str

        def __setattr__(self, name, value):
            super().__setattr__(name, value.upper())

    class Upper:
        def __get__(self, instance, owner):
            return instance.__dict__["held"] if instance else ""

        def __set__(self, instance, value):
            instance.__dict__["held"] = value.upper()

    @dataclass
    class Described:
        name: str = Upper()

    class Shouting(type):
        def __call__(cls, name):
            return super().__call__(name.upper())

    @dataclass
    class Metaclassed(metaclass=Shouting):
        name: str

    @dataclass
    class Patched:
        name: str

    generated = Patched.__init__
    Patched.__init__ = functools.wraps(generated)(lambda self, name: generated(self, name.upper()))

    for cls in (Written, Guarded, Described, Metaclassed, Patched):
        assert read(s, {"name": "a"}, cls).name == "A"
        assert wire(s, cls("b")) == {"name": "B"}

    @dataclass
    class Counted:
        name: str

        def __new__(cls, name):
            instance = super().__new__(cls)
            instance.made_by_new = True
            return instance

    assert read(s, {"name": "a"}, Counted).made_by_new


def test_no_half_built_instance_is_finalized(s):
    finalized = []

    @dataclass
    class Handle:
        a: int
        b: int

        def __del__(self):
            finalized.append(self.b)

    with refused("$.b"):
        read(s, {"a": 1, "b": None}, Handle)
    assert finalized == []


def test_the_declared_fields_no_more_and_no_fewer(s):
    @dataclass
    class Record:
        _id: int
        total: int = field(init=False)
        kind: ClassVar[str] = "record"

        def __post_init__(self):
            self.total = self._id * 2

        @functools.cached_property
        def cached(self):
            return 1

    record = Record(4)
    record.total += record.cached
    assert wire(s, record) == {"_id": 4, "total": 9}
    round_trip(s, record, Record)
    assert read(s, {"_id": 4}, Record).total == 8


def test_init_var_and_kw_only(s):
    @dataclass(kw_only=True)
    class Scaled:
        size: int
        scale: InitVar[int] = 1

        def __post_init__(self, scale):
            self.size *= scale

    @dataclass
    class Secret:
        password: InitVar[str]

    assert read(s, {"size": 2, "scale": 3}, Scaled).size == 6
    assert wire(s, Scaled(size=2, scale=3)) == {"size": 6}
    assert read(s, {"password": "x"}, Secret) == Secret("x")
    with refused("$", "does not keep its InitVar password"):
        s.serialize(Secret("x"))


def test_user_code_never_runs_with_the_collector_paused(s):
    seen = []

    @dataclass
    class Watched:
        made: bool = field(default_factory=lambda: seen.append(gc.isenabled()))

    @dataclass
    class Checked:
        def __post_init__(self):
            seen.append(gc.isenabled())

    read(s, [{}], list[Watched])
    read(s, [{}], list[Checked])
    with refused("$[0]"):
        read(s, [1], list[Checked])
    assert [*seen, gc.isenabled()] == [True] * 3
    gc.disable()
    try:
        read(s, [[]])
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_a_decoder_in_python_never_runs_with_the_collector_paused():
    seen = []

    class Watching(type(JsonSerializer().create_decoder())):
        def try_read_start_map(self):
            seen.append(gc.isenabled())
            return super().try_read_start_map()

    class Watched(JsonSerializer):
        def create_decoder(self):
            return Watching(False, False, False)

    assert Watched().deserialize('{"value": 1}', Ring) == Ring(1)
    assert seen == [True]


def test_an_unmappable_member_names_the_class_the_member_and_the_remedy():
    @dataclass
    class Job:
        steps: list[range]

    for _ in range(2):
        with pytest.raises(TypeError, match=r"Job\.steps: range has no built-in mapping; pass a converter"):
            serialize(Job([]))
    with pytest.raises(TypeError, match="pass a converter"):
        serialize([object()])
