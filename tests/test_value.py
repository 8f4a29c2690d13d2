"""`Value`."""

from decimal import Decimal

import pytest

from shapeshift import Number, Value
from shapeshift.json import deserialize
from shapeshift.msgpack import MsgPackSerializer
from tests.support import refused, wire


def test_a_value_acts_like_its_data():
    value = deserialize(b'{"a":[1,2.50,"x",null,true]}', Value)
    assert value == {"a": [1, 2.5, "x", None, True]} == value.plain()
    assert value != {"a": [True, 2.5, "x", None, True]}
    assert (value.kind, list(value), len(value["a"]), "a" in value, value.get("b")) == ("map", ["a"], 5, True, None)
    assert (int(value["a"][0]), float(value["a"][1]), str(value["a"][2])) == (1, 2.5, "x")
    assert value["a"][1].data.digits == "2.50"
    assert hash(value) == hash(Value(value.plain()))
    with pytest.raises(TypeError, match="is a string"):
        value["a"][2][0]


def test_a_value_moves_between_formats_with_its_precision(s):
    value = deserialize(b"[0.1,-65.613616999999977,0.12345678901234567890123,18446744073709551617]", Value)
    expected = [0.1, -65.613616999999977, Decimal("0.12345678901234567890123"), 2**64 + 1]
    assert s.deserialize(s.serialize(value), Value).plain() == expected
    assert wire(s, Value(Number(300, "uint8"))) == 300


def test_a_key_that_is_a_map_has_no_plain_value():
    with refused("$", "no plain value"):
        MsgPackSerializer().deserialize(b"\x81\x80\x01", Value).plain()
