"""The keys of maps and the elements of sets."""

import datetime as dt
import functools
import itertools
import pathlib
import uuid
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pytest

from shapeshift import (
    Float32,
    Limits,
    References,
    SerializationError,
    TypeMode,
)
from shapeshift.json import JsonSerializer, deserialize, serialize
from shapeshift.msgpack import MsgPackSerializer
from tests.strategies import Color
from tests.support import read, refused, round_trip

DAY = dt.date(2020, 1, 1)


@dataclass(frozen=True)
class Spot:
    x: Float32


DEEP_KEY = functools.reduce(lambda inner, _: (inner,), range(40), 1)


@pytest.mark.parametrize("mode", [TypeMode.AUTO, TypeMode.AGGRESSIVE])
@pytest.mark.parametrize(
    ("value", "declared"),
    [
        ({DAY, "2020-01-01"}, set),
        ({0.1, 0.1 + 1e-12}, set[Float32]),
        ({(0.1,): 1, (0.1 + 1e-12,): 2}, dict[tuple[Float32], int]),
        ({0.1: 1, 0.1 + 1e-12: 2}, dict[Float32, int]),
        (frozenset({Spot(0.1), Spot(0.1 + 1e-12)}), frozenset[Spot]),
        ({(1,): 1, frozenset({1}): 2}, dict),
        ({Spot(1.0)}, set[Any]),
        ({DEEP_KEY}, set),
        ({DEEP_KEY: 1}, Any),
    ],
)
def test_keys_and_elements_that_reading_would_refuse(make, mode, value, declared):
    s = make(type_mode=mode, types=[Spot] if mode is TypeMode.AGGRESSIVE else [])
    try:
        data = s.serialize(value, declared)
    except SerializationError:
        return
    assert len(s.deserialize(data, declared)) == len(value)


def test_elements_that_change_and_stay_apart_are_written(s):
    assert len(s.deserialize(s.serialize({DAY, "a", (1, 2)}, set), set)) == 3
    assert len(s.deserialize(s.serialize({0.1, 0.2}, set[Float32]), set[Float32])) == 2


def test_honest_elements_with_one_hash(make):
    corners = set(itertools.product((-1, -2), repeat=7))
    round_trip(make(), corners, set[tuple[int, ...]])
    more = set(itertools.product((-1, -2), repeat=9))
    for value, declared in [(more, set[tuple[int, ...]]), (dict.fromkeys(more), dict[tuple[int, ...], None])]:
        with refused("$", "max_hash_collisions=256"):
            make().serialize(value, declared)
        round_trip(make(limits=Limits(max_hash_collisions=512)), value, declared)


def test_a_key_that_is_written_as_a_reserved_name(referring):
    s, keys = referring(references=References.ALLOW_CYCLES), ["$$type", "$type", "$id", "a"]
    paths = dict.fromkeys(map(pathlib.PurePosixPath, keys), 1)
    round_trip(s, paths, dict[pathlib.PurePosixPath, int])
    assert list(s.deserialize(s.serialize(paths))) == keys


JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


@pytest.mark.parametrize("s", [JSON, MSGPACK])
@pytest.mark.parametrize("limit", [3, 256, 300])
def test_uuids_that_collide_are_refused_past_the_limit(s, limit):
    s = s.replace(limits=Limits(max_hash_collisions=limit))
    others = [uuid.uuid5(uuid.NAMESPACE_URL, str(number)) for number in range(400)]
    colliding = [uuid.UUID(int=number * (2**61 - 1)) for number in range(1, limit + 2)]
    for keys, is_refused in ((colliding[1:] + others, False), (colliding + others, True), (others + colliding, True)):
        for value, declared, plain in (
            (set(keys), set[uuid.UUID], keys),
            (dict.fromkeys(keys), dict[uuid.UUID, None], {str(key): None for key in keys}),
        ):
            if not is_refused:
                assert s.deserialize(s.serialize(value, declared), declared) == value
                continue
            with pytest.raises(SerializationError, match="max_hash_collisions"):
                s.serialize(value, declared)
            with pytest.raises(SerializationError, match="max_hash_collisions"):
                s.deserialize(s.serialize(plain), declared)


def test_keys_under_any_in_json():
    assert serialize({1: 0, None: 1, 2.5: 2, Color.RED: 3}) == b'{"1":0,"null":1,"2.5":2,"red":3}'
    assert serialize({(1, 2): 0}) == b"[[[1,2],0]]"
    assert deserialize(b"[[[1,2],0]]", dict) == {(1, 2): 0}
    with refused('$["1"]', "two keys are written as the same text"):
        serialize({1: 0, "1": 1})


@pytest.mark.parametrize("key", ["01", "+1", " 1", "1.0", "-0", "\u0661", ""])
def test_an_integer_key_has_one_spelling(key):
    with refused(None, "expected int for a key"):
        deserialize(serialize({key: 0}), dict[int, int])


def test_any_decimal_may_be_a_key(s):
    round_trip(s, {Decimal("-Infinity"): 1, Decimal("1E+40"): 2, Decimal("2.50"): 3}, dict[Decimal, int])
    with refused("$.x", "Decimal"):
        read(s, {"x": 1}, dict[Decimal, int])
