"""TypedDict."""

import datetime as dt
from typing import Never, NotRequired

import pytest
from typing_extensions import TypedDict

from shapeshift import (
    SerializationError,
)
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.support import read, refused, round_trip

DAY = dt.date(2020, 1, 1)


class Open(TypedDict, extra_items=dt.date):
    a_b: int


class Closed(TypedDict, closed=True):
    a: int


def test_a_typed_dicts_extra_items(make):
    class Heir(Open):
        pass

    s = make(naming="camel")
    round_trip(s, {"a_b": 1, "b": DAY}, Heir)
    with refused("$.b", "expected date"):
        s.serialize({"a_b": 1, "b": 2}, Open)
    with refused("$.a_b", "unknown member"):
        read(s, {"aB": 1, "a_b": "2020-01-01"}, Open)
    for closed in (Closed, TypedDict("Empty", {"a": int}, extra_items=Never)):
        with refused("$.b", "unknown member"):
            read(s, {"a": 1, "b": 2}, closed)
    assert s.json_schema(Closed)["additionalProperties"] is False
    assert s.json_schema(Open)["additionalProperties"]["format"] == "date"


JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


class Entry(TypedDict):
    first: int
    second: NotRequired[str]
    third: int


@pytest.mark.parametrize("s", [JSON, MSGPACK])
def test_a_typed_dict_is_written_in_declared_order_and_whole(s):
    assert s.serialize({"third": 3, "first": 1}, Entry) == s.serialize({"first": 1, "third": 3})
    with pytest.raises(SerializationError, match=r"\$.other: Entry has no such key"):
        s.serialize({"first": 1, "other": 2, "third": 3}, Entry)
    with pytest.raises(SerializationError, match='missing required member "third"'):
        s.serialize({"first": 1, "second": ""}, Entry)
