"""Lists, tuples, sets and mappings."""

import collections
import types
from collections import abc
from dataclasses import dataclass, field

import numpy as np
from typing_extensions import TypedDict

from tests.support import assert_same, read, refused, round_trip, wire


class Closed(TypedDict, closed=True):
    a: int


def test_a_subclass_of_a_collection_reads_back_as_the_declared_one(s):
    moved = collections.OrderedDict(a=1, b=2)
    moved.move_to_end("a")
    for value, declared, back in [
        (collections.defaultdict(list, a=1), dict[str, int], {"a": 1}),
        (collections.Counter([7]), dict[int, int] | list[int], {7: 1}),
        (moved, dict, {"b": 2, "a": 1}),
        (collections.OrderedDict(a=1), Closed, {"a": 1}),
        (type("Stack", (list,), {})([1]), list[int], [1]),
        (collections.namedtuple("Point", "x y")(1, 2), tuple[int, int], (1, 2)),
        (type("Bag", (set,), {})([1]), set[int], {1}),
        (np.bytes_(b"a\0"), bytes, b"a\0"),
    ]:
        assert_same(s.deserialize(s.serialize(value, declared), declared), back)


def test_a_dict_that_hides_values_is_refused(s):
    class Multiple(dict):
        def items(self):
            return [(key, values[0]) for key, values in super().items()]

    with refused("$", "holds more than it shows"):
        s.serialize(Multiple(a=[1, 2]), dict[str, int])


@dataclass
class Recent:
    last: collections.deque[int] | None = field(default_factory=lambda: collections.deque(maxlen=2))
    score: collections.defaultdict[str, int] = field(default_factory=lambda: collections.defaultdict(lambda: 5))


def test_a_bound_and_a_factory_come_from_the_members_default(s):
    back = s.deserialize(s.serialize(Recent()), Recent)
    assert (back.last.maxlen, back.score["new"]) == (2, 5)
    with refused("$.last", "at most 2"):
        read(s, {"last": [1, 2, 3]}, Recent)
    for value, declared, reason in [
        (Recent(last=collections.deque(maxlen=3)), Recent, "maxlen=3"),
        (Recent(score=collections.defaultdict(lambda: 6)), Recent, "factory"),
        (collections.deque(maxlen=2), collections.deque[int], "maxlen=2"),
        (collections.defaultdict(lambda: 5), collections.defaultdict[str, int], "factory int"),
    ]:
        with refused(None, reason):
            s.serialize(value, declared)
    assert wire(s, [collections.deque([1], 2), collections.defaultdict(lambda: 5)]) == [[1], {}]


def test_an_ordered_dict_keeps_its_own_order(s):
    entries = collections.OrderedDict(a=1, b=2)
    entries.move_to_end("a")
    round_trip(s, entries, collections.OrderedDict[str, int])
    assert list(wire(s, entries)) == ["b", "a"]


def test_a_defaultdict_gets_the_factory_of_its_value_type(s):
    groups = round_trip(s, collections.defaultdict(list, a=[1]), collections.defaultdict[str, list[int]])
    assert groups["new"] == []


def test_abstract_collections_take_their_kind_and_read_as_the_plain_one(s):
    for value, declared, expected in [
        ((1, 2), abc.Sequence[int], [1, 2]),
        (range(2), abc.Iterable[int], [0, 1]),
        (frozenset({1}), abc.Set[int], {1}),
        (types.MappingProxyType({"a": 1}), abc.Mapping[str, int], {"a": 1}),
    ]:
        assert_same(s.deserialize(s.serialize(value, declared), declared), expected)
    for value in ("abc", {"a": 1}):
        with refused("$", "expected Iterable"):
            s.serialize(value, abc.Iterable[str])


def test_a_concrete_collection_takes_no_other_class(s):
    for value, declared in [((1,), list[int]), ([1], tuple[int]), ({}, collections.Counter), (frozenset(), set)]:
        with refused("$", f"found {type(value).__name__}"):
            s.serialize(value, declared)
