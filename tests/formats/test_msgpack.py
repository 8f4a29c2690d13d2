import datetime as dt
from decimal import Decimal

import msgpack
import pytest
from hypothesis import given, strategies as st

from shapeshift import DecoderError, Float32, Value
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import ExtType, MsgPackSerializer, Timestamp, deserialize, serialize
from tests.strategies import binary_values
from tests.support import assert_same, refused, round_trip


@given(binary_values)
def test_the_msgpack_package_writes_the_same_bytes_and_we_read_them(value):
    assert serialize(value) == msgpack.packb(value)
    assert_same(deserialize(msgpack.packb(value)), value)


@pytest.mark.parametrize("size", [0, 15, 16, 31, 32, 255, 256, 65535, 65536])
def test_every_header_width(size):
    for value in ("x" * size, b"x" * size, [0] * size, dict.fromkeys(map(str, range(size)))):
        assert serialize(value) == msgpack.packb(value)
        assert deserialize(msgpack.packb(value)) == value


@pytest.mark.parametrize("size", [0, 1, 2, 3, 4, 8, 16, 17, 255, 256, 65536])
def test_other_extensions_round_trip(size):
    data = msgpack.packb(msgpack.ExtType(5, b"x" * size))
    assert_same(deserialize(data), ExtType(5, b"x" * size))
    assert serialize(deserialize(data, ExtType)) == data


@given(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 2**35), st.integers(0, 10**9 - 1) | st.just(0))
def test_timestamps_agree_with_the_msgpack_package(seconds, nanoseconds):
    data = msgpack.packb(msgpack.Timestamp(seconds, nanoseconds))
    assert serialize(Timestamp(seconds, nanoseconds)) == data
    assert deserialize(data, Timestamp) == Timestamp(seconds, nanoseconds)


@given(st.datetimes(timezones=st.just(dt.UTC)))
def test_a_utc_datetime_is_the_shortest_timestamp(moment):
    elapsed = moment - dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
    data = msgpack.packb(msgpack.Timestamp(elapsed.days * 86400 + elapsed.seconds, elapsed.microseconds * 1000))
    assert serialize(moment) == data
    assert_same(deserialize(data), moment)
    assert_same(deserialize(data, dt.datetime), moment)


def test_a_timestamp_before_1970_counts_nanoseconds_forwards():
    stamp = msgpack.unpackb(serialize(dt.datetime(1969, 12, 31, 23, 59, 58, 250000, dt.UTC)))
    assert (stamp.seconds, stamp.nanoseconds) == (-2, 250_000_000)


def test_a_timestamp_that_no_datetime_holds_stays_a_timestamp_under_any():
    for stamp in (Timestamp(1, 1), Timestamp(2**40)):
        round_trip(MsgPackSerializer(), stamp)
    assert deserialize(serialize(Timestamp(1, 1999)), dt.datetime).microsecond == 1
    with refused("$", "Timestamp"):
        deserialize(serialize(Timestamp(2**40)), dt.datetime)


@pytest.mark.parametrize(
    ("value", "encoded"),
    [
        (Decimal("-2.50"), "d864 000000fa 00000000 00000000 80020000"),
        (Decimal(2**96 - 2), "d864 fffffffe ffffffff ffffffff 00000000"),
        (Decimal(2**64 + 2**33 + 3).scaleb(-20), "d864 00000003 00000002 00000001 00140000"),
        (Decimal("1E-28"), "d864 00000001 00000000 00000000 001c0000"),
        (2**64, "c709 67 010000000000000000"),
        (-(2**63) - 1, "c709 67 ff7fffffffffffffff"),
        (-(2**127), "d867 80" + "00" * 15),
        (dt.timedelta(seconds=-1), "d768 ffffffffff676980"),
    ],
)
def test_our_extensions(value, encoded):
    assert serialize(value) == bytes.fromhex(encoded)
    assert_same(deserialize(bytes.fromhex(encoded)), value)
    assert_same(deserialize(bytes.fromhex(encoded), type(value)), value)


@pytest.mark.parametrize("value", [Decimal(2**96), Decimal("1E-29"), Decimal("1E+2"), Decimal("NaN"), dt.timedelta.max])
def test_what_an_extension_cannot_hold_is_text(value):
    assert isinstance(msgpack.unpackb(serialize(value, type(value))), str)
    round_trip(MsgPackSerializer(), value, type(value))


def test_128_bit_integers_are_read():
    assert deserialize(b"\xd8\x65" + b"\xff" * 16, int) == -1
    assert deserialize(b"\xd8\x66" + b"\xff" * 16) == 2**128 - 1


def test_our_codes_can_be_turned_off():
    with refused("$", "own_extensions=False"):
        serialize(ExtType(100, b"x"))
    with refused("$", "own_extensions=False"):
        deserialize(b"\xd4\x6dx")
    theirs = MsgPackSerializer(own_extensions=False)
    round_trip(theirs, [ExtType(100, b"x"), ExtType(105, b"x"), ExtType(-5, b"")])
    assert theirs.serialize(Decimal("2.50")) == b"\xa42.50"
    with refused("$", "own_extensions=True"):
        theirs.serialize(2**64)


def test_an_undeclared_duration_is_never_rounded():
    with refused("$", "finer than a microsecond"):
        deserialize(bytes.fromhex("d768 0000000000000001"))


def test_floats_are_double_unless_single_is_declared():
    assert serialize(0.5) == bytes.fromhex("cb3fe0000000000000")
    assert serialize(0.5, Float32) == bytes.fromhex("ca3f000000")
    assert deserialize(bytes.fromhex("ca3f000000"), float) == 0.5


def test_keys_of_any_kind():
    round_trip(MsgPackSerializer(), {1: 0, None: 1, b"b": 2, 2.5: 3, (1, (2,)): 4, "s": 5})
    with refused("$", "a map cannot be a key"):
        deserialize(b"\x81\x80\x00")
    with refused("$", "expected a string for a key, found a number"):
        deserialize(b"\x81\x01\x00", dict[str, int])
    with refused(None, "duplicate key"):
        deserialize(b"\x82\x01\x00\xc3\x00")


@pytest.mark.parametrize(
    ("encoded", "offset", "reason"),
    [
        ("", 0, "unexpected end of input"),
        ("c1", 0, "0xC1"),
        ("91c1", 1, "0xC1"),
        ("cd01", 1, "2 bytes are needed and 1 remain"),
        ("ddffffffff00", 5, "declares 4294967295 entries"),
        ("dfffffffff00", 5, "declares 4294967295 entries"),
        ("dbffffffff00", 5, "4294967295 bytes are needed"),
        ("c6ffffffff00", 5, "4294967295 bytes are needed"),
        ("c9ffffffff0100", 6, "4294967295 bytes are needed"),
        ("a2c328", 1, "invalid UTF-8"),
        ("81a1ff00", 2, "invalid UTF-8"),
        ("d5ff0000", 0, "invalid extension -1"),
        ("d7ffffffffff00000000", 0, "invalid extension -1"),
        ("d864" + "00" * 12 + "001d0000", 14, "invalid extension 100"),
        ("0000", 1, "after the value"),
    ],
)
def test_invalid_bytes_say_where_and_why(encoded, offset, reason):
    with pytest.raises(DecoderError) as caught:
        deserialize(bytes.fromhex(encoded))
    assert reason in caught.value.reason
    assert caught.value.offset == offset


def test_text_is_not_messagepack():
    with pytest.raises(TypeError, match="binary format"):
        deserialize("\x90")


def test_a_value_keeps_widths_and_extensions():
    data = bytes.fromhex("96 cd0001 d0ff ca3f000000 d405aa c70cff000000000000000000000001 d768 0000000000000001")
    assert serialize(deserialize(data, Value)) == data
    with refused("$[3]", "only msgpack can hold"):
        JsonSerializer().serialize(deserialize(data, Value))


def test_other_formats_refuse_our_values():
    for value in (ExtType(1, b"x"), Timestamp(1)):
        with pytest.raises(TypeError, match="only msgpack has"):
            JsonSerializer().serialize(value)


def test_the_largest_nanoseconds_of_a_short_timestamp():
    moment = deserialize(serialize(Timestamp(1, 999_999_000)), dt.datetime)
    assert (moment.second, moment.microsecond) == (1, 999_999)
    with pytest.raises(DecoderError, match="invalid timestamp"):
        deserialize(b"\xd7" + b"\xff" * 9, dt.datetime)
