"""Parts of plain data that are copied with no tokens, with JSON as the judge."""

import datetime as dt
import enum
import json
import random
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import pytest

from shapeshift import Constraint, Limits, SerializationError, Tagged
from shapeshift.json import JsonSerializer

Colour = enum.Enum("Colour", {"RED": "red", "ONE": 1})
Access = enum.Flag("Access", "READ WRITE")


class Spot(NamedTuple):
    x: float
    colour: Colour = Colour.RED


@dataclass
class Made:
    kind: Literal["made"]
    value: Any = None


@dataclass
class Sent:
    kind: Literal["sent"]
    value: tuple[int, ...] = ()


@dataclass
class Left:
    value: float = 0.0


@dataclass
class Right:
    value: Colour | None = None


# Each with data that fits it.
LEAVES = [
    (int, [1, 2**70]),
    (float, [1.5, 2, 2**70, 10**400]),
    (str, ["a", "x" * 9]),
    (Any, [None, [1, {"a": [2.5]}]]),
    (Colour, ["red", 1]),
    (Access, [0, 3]),
    (Literal["a", 1, True], ["a", 1, True]),
    (Annotated[int, Constraint(ge=1)], [1, 2]),
    (dt.date, ["2024-03-01"]),
    (Spot, [[1.5, "red"], [2, 1], [1.5]]),
    (set[int], [[1, 2], [2**70]]),
    (frozenset[str], [["a"], []]),
    (Made | Sent, [{"kind": "made", "value": [1]}, {"value": [1], "kind": "sent"}]),
    (Annotated[Left | Right, Tagged("is")], [{"is": "Left", "value": 1}, {"value": "red", "is": "Right"}]),
]
ODD = [None, True, 0, 1.0, 4, "a", "1", [], [1, 1], ["a"] * 5, {}, {"kind": "sent", "is": "Left", "$type": "Left"}]


def drawn(chance, depth):
    """A type, and a function that gives data which mostly fits it."""
    declared, samples = chance.choice(LEAVES)
    make = lambda: chance.choice(samples)  # noqa: E731
    if depth:
        (inner, part), count = drawn(chance, depth - 1), lambda: range(chance.randrange(4))
        holder = dataclass(type("Holder", (), {"__annotations__": {"part": inner}}))
        declared, make = chance.choice(
            [
                (list[inner], lambda: [part() for _ in count()]),
                (tuple[inner, ...], lambda: [part() for _ in count()]),
                (tuple[str, inner], lambda: ["a", part()]),
                (dict[str, inner], lambda: {f"k{at}": part() for at in count()}),
                (dict[int, inner], lambda: {at: part() for at in count()}),
                (inner | None, lambda: chance.choice([None, part()])),
                (holder, lambda: {"part": part()}),
            ]
        )
    return declared, lambda: chance.choice(ODD) if chance.random() < 0.04 else make()


def outcome(call, *arguments):
    try:
        return repr(call(*arguments))
    except SerializationError:
        return "refused"


def containers_in(value):
    parts = value.values() if type(value) is dict else getattr(value, "__dict__", {}).values() or value
    is_container = type(value) in (dict, list, tuple) or hasattr(value, "__dataclass_fields__")
    inner = {found for part in parts for found in containers_in(part)} if is_container else set()
    return inner | {id(value)} if type(value) in (dict, list) else inner


@pytest.mark.parametrize(
    "options", [{}, {"coerce": True}, {"limits": Limits(max_depth=3, max_collection_length=2, max_string_length=8)}]
)
def test_data_reads_as_its_json_does_and_shares_nothing(options):
    s, chance, outcomes = JsonSerializer(**options), random.Random(1), []
    for _ in range(150):
        declared, make = drawn(chance, chance.randrange(4))
        for data in [make() for _ in range(6)]:
            outcomes.append(outcome(s.from_plain, data, declared))
            assert outcomes[-1] == outcome(s.deserialize, json.dumps(data), declared), (declared, data)
            if outcomes[-1] != "refused":
                assert not containers_in(data) & containers_in(s.from_plain(data, declared))
    assert 0 < outcomes.count("refused") < len(outcomes) / 1.5


def test_keys_that_collide_are_refused():
    s, keys = JsonSerializer(), [n * (2**61 - 1) for n in range(1, 2000)]
    for data, declared in ((dict.fromkeys(keys, 1.5), dict[int, float]), (keys, set[int])):
        with pytest.raises(SerializationError, match="hash"):
            s.from_plain(data, declared)
