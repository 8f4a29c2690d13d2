"""Classes as vectors."""

from dataclasses import dataclass
from typing import Annotated

import pytest

from shapeshift import Member, positional
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.support import assert_same, read, refused, wire


@dataclass
class Names:
    user_id: int = 0
    parseHTTPResponse2: int = 0
    _id: int = 0
    from_: int = 0


@positional
@dataclass
class Sample:
    time: Annotated[int, Member(key=0)]
    unit: Annotated[str, Member(key=3)] = "m"
    value: Annotated[float, Member(key=2)] = 0.0


def test_positional_classes():
    s = MsgPackSerializer()
    assert_same(wire(s, Sample(1, "s", 2.0)), [1, None, 2.0, "s"])
    assert read(s, [1], Sample) == Sample(1)
    assert read(s, [1, {"retired": 1}, 2.0, "s", "newer"], Sample) == Sample(1, "s", 2.0)
    assert wire(s.replace(omit_defaults=True), [Sample(1), Sample(1, "s")]) == [[1], [1, None, 0.0, "s"]]
    with refused("$", 'missing required member "time"'):
        read(s, [], Sample)
    with refused("$[2]", "expected float"):
        read(s, [1, None, "x"], Sample)
    assert wire(JsonSerializer(), Sample(1)) == {"time": 1, "unit": "m", "value": 0.0}


def test_positions_follow_declared_order_or_are_all_given():
    @positional
    @dataclass
    class Pair:
        a: int
        b: int

    assert wire(MsgPackSerializer(), Pair(1, 2)) == [1, 2]
    keyed = {name: Member(key=key) for key, name in enumerate(["from_", "_id", "user_id", "parseHTTPResponse2"])}
    assert wire(MsgPackSerializer(members={Names: keyed}), Names(1, 2, 3, 4)) == [4, 3, 1, 2]
    with pytest.raises(TypeError, match="every member a key"):
        MsgPackSerializer(members={Pair: {"a": Member(key=1)}}).contract(Pair)
