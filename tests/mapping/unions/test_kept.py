"""Saved state gives what pickle gives, for values that are equal to plainer ones."""

import collections
import enum
import pickle
from dataclasses import make_dataclass
from datetime import date, datetime, time, timedelta, timezone
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from shapeshift import SerializationError, types_in
from shapeshift.cbor import CborSerializer
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from shapeshift.yaml import YamlSerializer

SERIALIZERS = [JsonSerializer, MsgPackSerializer, CborSerializer, YamlSerializer]
ZONES = [None, ZoneInfo("Europe/Paris"), timezone(timedelta(hours=1)), timezone(timedelta(0), "a fold\nzone=b")]
CLOCKS = [datetime(2024, 10, 27, 2, 30), datetime(2024, 6, 1), time(2, 30)]
TIMES = [clock.replace(tzinfo=zone, fold=fold) for clock in CLOCKS for zone in ZONES for fold in (0, 1)]


class Color(enum.StrEnum):
    RED = "red"


class Label(str):
    pass


class Point(NamedTuple):
    x: int


class Noted(Point):
    pass


def saved(serializer, declared, value):
    holder = make_dataclass("Holder", [("item", declared)])
    s = serializer(whole_state=True, types=[holder, *types_in(value)])
    return s.deserialize(s.serialize(holder(value), holder), holder).item


@pytest.mark.parametrize("serializer", SERIALIZERS)
def test_times_keep_their_fold_and_their_zones_name(serializer):
    for value in TIMES:
        cls = type(value)
        for declared, held in ((cls, value), (Any, value), (cls | str, value), (dict[cls, int], {value: 1})):
            assert repr(saved(serializer, declared, held)) == repr(pickle.loads(pickle.dumps(held)))


@pytest.mark.parametrize("serializer", SERIALIZERS)
@pytest.mark.parametrize(
    ("declared", "value"),
    [
        (int, np.int64(3)),
        (float, np.float32(0.1)),
        (float | None, np.uint8(3)),
        (list[int], [1, np.int16(2)]),
        (dict[str, int], {"a": 1, Label("b"): 2, np.str_("c"): 3, Color.RED: 4}),
        (dict[int, str], {np.int64(1): "a", 2: "b"}),
        (dict[date, int], {datetime(2024, 1, 1, 5): 1}),
        (collections.defaultdict[str, list], collections.defaultdict(list, {Label("b"): []})),
        (dict[str, int] | list[list[Any]], {Label("b"): 2}),
    ],
)
def test_numbers_and_keys_keep_their_classes(serializer, declared, value):
    def described(found):
        parts = found if isinstance(found, (list, dict)) else ()
        return repr(found), type(found), [type(part) for part in parts]

    assert described(saved(serializer, declared, value)) == described(value)


@pytest.mark.parametrize("value", [collections.OrderedDict(a=1), Noted(1)])
def test_attributes_beside_contents_are_not_dropped(value):
    assert saved(JsonSerializer, type(value), value) == value
    value = type(value)(*value) if isinstance(value, tuple) else value.copy()
    value.note = "kept"
    for declared in (Any, type(value)):
        with pytest.raises(SerializationError, match="would be lost: note"):
            saved(JsonSerializer, declared, value)
