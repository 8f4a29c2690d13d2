"""Members that are left out."""

import itertools
import random
from dataclasses import dataclass, field, make_dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

import pytest

from shapeshift import Member, Tagged
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.support import round_trip, wire

JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


@dataclass
class Cat:
    lives: int
    name: str = ""


@pytest.mark.parametrize("slots", [False, True])
@pytest.mark.parametrize("count", [6, 63, 70])
def test_exactly_the_members_at_their_defaults_are_left_out(slots, count):
    chance = random.Random(5)
    kinds = [(int | None, None, [None, 0]), (float, 0.0, [0.0, -0.0, 1.5]), (int | bool, 1, [1, True, 2])]
    kinds += [(str, "abc", ["".join("abc"), ""]), (bool, False, [False, True]), (list[int], list, [[], [1]])]
    members = {f"m{index}": kinds[index % len(kinds)] for index in range(count)}
    fields = [(name, kind, field(default_factory=d) if d is list else d) for name, (kind, d, _) in members.items()]
    cls, s = make_dataclass("Sparse", fields, slots=slots), JsonSerializer(omit_defaults=True)
    for _ in range(50):
        values = {name: chance.choice(choices) for name, (*_, choices) in members.items()}
        expected = {name: value for name, value in values.items() if value is not members[name][2][0]}
        assert s.serialize(cls(**values)) == JSON.serialize(expected)


def test_a_member_that_is_never_omitted_stays_among_those_that_are():
    @dataclass
    class Note:
        kind: Literal["note"] = "note"
        text: Annotated[str, Member(write_if=str.isupper)] = "x"
        count: int = 0

    declared = Annotated[Note | Cat, Tagged("kind")]
    assert JsonSerializer(omit_defaults=True).serialize(Note(text="y"), declared) == b'{"kind":"note"}'


def test_omit_defaults_leaves_out_only_what_would_come_back_the_same(make):
    @dataclass
    class Options:
        count: Any = 0
        ratio: float = 0.0
        price: Decimal = Decimal("1.0")
        pair: tuple[Any, ...] = (1,)
        tags: list[str] = field(default_factory=list)
        serial: int = field(default_factory=itertools.count().__next__)

    sparse = make(omit_defaults=True)
    assert wire(sparse, Options(serial=1)) == {"serial": 1}
    changed = Options(False, -0.0, Decimal("1.00"), (1.0,), ["a"])
    assert len(wire(sparse, changed)) == 6
    round_trip(sparse, changed, Options)
