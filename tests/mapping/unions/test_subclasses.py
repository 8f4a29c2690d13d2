import abc
import collections
import datetime as dt
import sys
import uuid
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Generic, Protocol, TypeVar

import numpy as np
import pytest

from shapeshift import (
    ExtensionData,
    Member,
    SerializationContext,
    Surrogate,
    TypeMode,
    polymorphic,
    positional,
    type_name,
)
from shapeshift.msgpack import MsgPackSerializer
from tests.strategies import Color
from tests.support import read, refused, round_trip, wire

T = TypeVar("T")


@dataclass
class Node:
    name: str = ""
    children: list["Node"] = field(default_factory=list)


@dataclass
class Light(Node):
    lux: int = 0


@dataclass
class Stranger:
    name: str = ""


def test_a_registered_subclass_comes_back(make):
    s = make(types=[Light])
    assert wire(s, [Node(), Light(lux=9)], list[Node]) == [
        {"name": "", "children": []},
        {"$type": "Light", "name": "", "children": [], "lux": 9},
    ]
    round_trip(s, Node("root", [Light(lux=9, children=[Light()])]), Node)
    assert read(s.replace(unknown="error"), {"lux": 1, "$type": "Light"}, Node) == Light(lux=1)


def test_an_unregistered_subclass_is_an_error_in_both_directions(make):
    for s in (make(), make(types=[Stranger]), make(type_mode=TypeMode.AGGRESSIVE)):
        with refused("$[0]", "Light is not registered as a kind of Node; pass types=[Light]"):
            s.serialize([Light()], list[Node])
        with refused(None, '"Light" is not registered as a kind of Node'):
            read(s, {"$type": "Light"}, Node)
        assert read(s, {"$type": "Node"}, Node) == Node()


def test_a_payload_chooses_only_what_fits_the_slot(make):
    s = make(types=[Light, Stranger])
    before = set(sys.modules)
    for name in ("Stranger", "os.system", "this.Zen", "tuple"):
        with refused("$", "is not registered as a kind of Node (known: Light, Node)"):
            read(s, {"$type": name}, Node)
    with refused("$", "not registered"):
        read(s, {"$type": "this.Zen"})
    assert "this" not in set(sys.modules) - before


def test_polymorphic_admits_later_subclasses_too(s):
    @polymorphic
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self): ...

    @dataclass(slots=True)
    class Square(Shape):
        side: int

        def area(self):
            return self.side**2

    round_trip(s, [Square(2)], list[Shape])

    @dataclass
    class Cube(Square):
        depth: int = 1

    assert read(s, [{"$type": "Cube", "side": 1}], list[Shape]) == [Cube(1)]
    round_trip(s, [Cube(1), Square(2)], list[Shape])
    for plain, reason in (({"side": 1}, "needs a $type"), ({"$type": "Shape"}, "is abstract"), (1, "expected Shape")):
        with refused("$", reason):
            read(s, plain, Shape)


def test_a_protocol_as_the_declared_type(make):
    class Named(Protocol):
        name: str

    class Drawn(Protocol):
        def draw(self): ...

    s = make(types=[Light, Stranger])
    round_trip(s, [Light(), Stranger()], list[Named])
    with refused("$", "expected Drawn, found Light"):
        s.serialize(Light(), Drawn)
    with refused("$", "not registered as a kind of Drawn"):
        read(s, {"$type": "Light"}, Drawn)


def test_a_generic_subclass_takes_the_slots_arguments(make):
    @dataclass
    class Result(Generic[T]):
        pass

    @dataclass
    class Found(Result[list[T]]):
        value: T

    round_trip(make(types=[Found]), Found(dt.date(2024, 1, 1)), Result[list[dt.date]])


def test_names_and_old_names(make):
    @type_name("spot", formerly=["Spotlight"])
    @dataclass
    class Spot(Node):
        pass

    s = make(types={"lamp": Light, "Light": Light}).replace()
    assert wire(s, Light(), Node)["$type"] == "lamp"
    assert read(s, {"$type": "Light"}, Node) == Light()
    assert wire(make(types=[Spot]), Spot(), Node)["$type"] == "spot"
    assert read(make(types=[Spot]), {"$type": "Spotlight"}, Node) == Spot()
    with pytest.raises(TypeError, match="are both named 'Light'"):
        make(types=[Light, type("Light", (Node,), {})])


def test_values_that_are_not_maps_are_wrapped():
    @positional
    @dataclass
    class Compact(Node):
        pass

    class Coded(Node):
        pass

    s = MsgPackSerializer(types=[Compact, Coded], converters=[Surrogate(Coded, str, lambda node: node.name, Coded)])
    nodes = [Compact("a"), Coded("b")]
    assert wire(s, nodes, list[Node]) == [{"$t": "Compact", "$v": ["a", []]}, {"$t": "Coded", "$v": "b"}]
    round_trip(s, nodes, list[Node])


def test_a_class_that_has_its_own_use_for_the_type_member(make):
    @dataclass
    class Labelled(Node):
        label: Annotated[str, Member(name="$type")] = ""

    @dataclass
    class Open(Node):
        rest: ExtensionData = field(default_factory=dict)

    s = make(types=[Labelled, Open])
    round_trip(s, [Labelled(label="Open"), Open()], list[Node])
    assert read(make(), {"$type": "x"}, Labelled).label == "x"
    assert read(make(), {"$type": "x"}, Open).rest == {"$type": "x"}


def test_under_any_only_registered_classes_are_tagged(make):
    s = make(types=[Light, Color])
    assert wire(s, [Stranger(), (1,), Color.RED]) == [{"name": ""}, [1], {"$t": "Color", "$v": "red"}]
    round_trip(s, {"light": Light(), "color": Color.RED})


def test_a_users_key_is_escaped_only_where_it_would_be_taken_for_metadata(make):
    keys = {"$type": 1, "$$ref": 2, "$schema": 3}
    escaped = {"$$type": 1, "$$$ref": 2, "$schema": 3}
    assert wire(make(), keys) == wire(make(types=[Light]), keys, dict[str, int]) == keys
    aggressive = make(type_mode=TypeMode.AGGRESSIVE)
    assert wire(make(types=[Light]), keys) == wire(aggressive, keys, dict[str, int]) == escaped
    for s in (make(), make(types=[Light]), aggressive):
        round_trip(s, keys)
        round_trip(s, keys, dict[str, int])


def test_aggressive_data_reads_back_with_no_declared_type(make):
    s = make(type_mode=TypeMode.AGGRESSIVE, types=[Node, Light, Color])
    assert wire(s, Node(), Node)["$type"] == "Node"
    assert wire(s, (1,)) == {"$t": "tuple", "$v": [1]}
    moment = dt.datetime(2024, 1, 1)
    keyed = {1: "a", (1, Decimal("2.0")): "b", moment: "c", "$t": "d", Color.RED: "e"}
    values = [Node("a", [Light()]), (1, (2,)), {frozenset({3})}, Decimal("2.50"), moment, b"x", keyed, 2j]
    round_trip(s, [*values, uuid.UUID(int=1), collections.OrderedDict({1: (), "a": 0}), np.int8(1)])
    assert s.deserialize(s.serialize(np.arange(2))).tolist() == [0, 1]


def test_with_no_metadata_the_reader_names_the_type(make):
    s = make(type_mode=TypeMode.NONE)
    assert wire(s, Light(lux=9), Node) == {"name": "", "children": [], "lux": 9}
    assert s.deserialize(s.serialize(Light(lux=9), Node), Light) == Light(lux=9)
    assert read(s, {"$type": "Light"}, Node) == Node()
    with refused('$["$type"]', "unknown member"):
        read(s.replace(unknown="error"), {"$type": "Node"}, Node)


def test_a_context_overrides_the_mode_for_one_call(s):
    tagged = s.serialize(Node(), Node, context=SerializationContext(type_mode=TypeMode.AGGRESSIVE))
    assert "$type" in s.deserialize(tagged)
    assert "$type" not in wire(s, Node(), Node)


def test_subclasses_within_a_union(make):
    round_trip(make(types=[Light]), [Light(), Node(), Stranger(), 1], list[Stranger | Node | int])


def test_looking_for_late_tags_stays_linear(make):
    s = make(types=[Light])
    plain = {"children": [{}] * 50}
    for _ in range(100):
        plain = {"children": [plain], "$type": "Light"}
    data = make().serialize(plain)
    decoder = s.decoder(data)
    node = s._codec_for(Node).read_from(decoder)
    assert decoder.looked_over <= 6 * len(data)
    for _ in range(100):
        assert type(node) is Light
        (node,) = node.children
    assert len(node.children) == 50


def test_any_is_the_same_as_object(s):
    assert s.serialize([(1,)], list[object]) == s.serialize([(1,)], list[Any])
