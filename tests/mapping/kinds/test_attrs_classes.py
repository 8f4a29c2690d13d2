"""attrs' classes."""

import attrs
import pytest

from shapeshift import SerializationError
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.support import read, round_trip

JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


def test_attrs_runs_what_its_constructor_would():
    calls = []

    @attrs.define
    class Checked:
        low: int = attrs.field(
            validator=lambda self, attribute, value: calls.append((attribute.name, value, self.high))
        )
        high: int = attrs.field(default=9, validator=attrs.validators.gt(0))
        _tags: list[int] = attrs.Factory(list)

        def __attrs_post_init__(self):
            calls.append("after")

    assert attrs.astuple(JSON.deserialize('{"low":1}', Checked)) == (1, 9, [])
    assert calls == [("low", 1, 9), "after"]
    with pytest.raises(SerializationError, match=r"Checked\(\) raised ValueError: 'high' must be > 0"):
        JSON.deserialize('{"low":1,"high":0}', Checked)
    with attrs.validators.disabled():
        assert JSON.deserialize('{"low":1,"high":0}', Checked).high == 0


def test_an_attrs_constructor_that_does_more_is_called():
    @attrs.frozen(cache_hash=True)
    class Hashed:
        number: int

    @attrs.define
    class Early:
        number: int

        def __attrs_pre_init__(self):
            raise ValueError("early")

    @attrs.define(slots=False)
    class Doubling:
        number: int

        def __setattr__(self, name, value):
            vars(self)[name] = 2 * value

    assert hash(JSON.deserialize('{"number":1}', Hashed)) == hash(Hashed(1))
    assert JSON.deserialize('{"number":1}', Doubling).number == 2
    with pytest.raises(SerializationError, match="early"):
        JSON.deserialize('{"number":1}', Early)


def test_an_alias_is_read(s):
    @attrs.define
    class Private:
        _two: int = attrs.field(alias="two", default=0)
        _three: int = 0

    assert read(s, {"two": 2, "three": 3}, Private) == Private(two=2, three=3)
    round_trip(s, Private(two=2, three=3), Private)
