"""`sort_keys=True`."""

import collections
import os
import random
import subprocess
import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict

import pytest
from hypothesis import given

from shapeshift import ExtensionData, Member, References, Tagged, Value, positional
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.strategies import build, typed_values
from tests.support import refused, wire

s = JsonSerializer(sort_keys=True)


@dataclass
class Inner:
    y: int = 1
    B: int = 2


@dataclass
class Outer:
    m: int = 0
    inner: Annotated[Inner, Member(flatten=True)] = field(default_factory=Inner)
    rest: ExtensionData = field(default_factory=lambda: {"z": Value({"b": 1, "$type": "T", "#": 2}), "a": Value(3)})


class Entries(TypedDict):
    b: int
    a: int


@pytest.mark.parametrize(
    ("value", "declared", "data"),
    [
        (
            {"b": [{"\U0001f600": 1, "\uff5e": 2, "Z": 3}], "a": {2, 10}},
            Any,
            '{"a":[10,2],"b":[{"Z":3,"\uff5e":2,"\U0001f600":1}]}',
        ),
        ({"b": 1, "a": 2}, dict[str, int], '{"a":2,"b":1}'),
        ({"b": 1, "a": 2}, Entries, '{"a":2,"b":1}'),
        ({9: 1, 10: 2}, dict[int, int], '{"10":2,"9":1}'),
        ({(2,): 1, (1,): 2}, dict[tuple[int], int], "[[[1],2],[[2],1]]"),
        (Outer(), Outer, '{"B":2,"a":3,"m":0,"y":1,"z":{"$type":"T","#":2,"b":1}}'),
        (Inner(), Annotated[Inner | Outer, Tagged("z")], '{"z":"Inner","B":2,"y":1}'),
        (collections.OrderedDict(b={"d": 1, "c": 2}, a=2), Any, '{"b":{"c":2,"d":1},"a":2}'),
        ([{3, 1, 20}, [3, 1]], list[Collection[int]], "[[1,20,3],[3,1]]"),
    ],
)
def test_the_order(value, declared, data):
    assert s.serialize(value, declared).decode() == data


def test_native_keys_ids_and_positions():
    @positional
    @dataclass
    class Point(Inner):
        pass

    packed = MsgPackSerializer(sort_keys=True)
    assert list(wire(packed, {"b": 0, -1: 0, "aa": 0, 300: 0, 2: 0})) == ["aa", "b", 2, 300, -1]
    assert wire(packed, Point()) == [1, 2]
    assert s.replace(references=References.ALLOW_CYCLES).serialize(Inner(), Inner) == b'{"$id":"1","B":2,"y":1}'
    with refused("$[0]", "expected int"):
        s.serialize({1, "a"}, set[int])


def test_sets_within_sets_are_each_sorted_once():
    value = frozenset()
    for _ in range(28):
        value = frozenset({value, 1})
    assert s.serialize(value).startswith(b"[1,[1,")


@given(typed_values)
def test_what_is_sorted_reads_back_and_is_written_alike(make, typed):
    sorting, declared = make(sort_keys=True), build(typed[0])
    data = sorting.serialize(typed[1], declared)
    assert sorting.serialize(sorting.deserialize(data, declared), declared) == data
    assert len(data) == len(make().serialize(typed[1], declared))


@pytest.mark.once
def test_the_hash_seed_makes_no_difference():
    program = (
        "from shapeshift import known_formats\n"
        "words = set('the quick brown fox jumps'.split())\n"
        "value = {'a': {word: {frozenset({word, 'x', 'y'}), ('b', word)} for word in words}}\n"
        "for name in ('json', 'msgpack', 'cbor', 'ubjson', 'yaml', 'toml'):\n"
        "    print(known_formats.by_name(name)(sort_keys=True).serialize(value))"
    )
    runs = [{**os.environ, "PYTHONHASHSEED": str(seed)} for seed in range(3)]
    assert len({subprocess.check_output([sys.executable, "-c", program], env=env) for env in runs}) == 1


def test_names_are_in_the_order_of_their_code_points():
    s, chance = JsonSerializer(sort_keys=True), random.Random(3)
    for _ in range(300):
        keys = ["".join(chance.choices("ab\0\xe9\uffff\U00010000", k=chance.randrange(4))) for _ in range(70)]
        entries = dict.fromkeys(keys[: chance.randrange(70)], 1)
        assert list(s.deserialize(s.serialize(entries))) == sorted(entries)
