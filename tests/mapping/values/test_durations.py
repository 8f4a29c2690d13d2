"""Times and durations as .NET and Java write them."""

import datetime as dt

import pytest

from shapeshift import DecoderError, msgpack
from tests.support import EVERY_FORMAT, assert_same, read, refused, round_trip

LENIENT = [
    ("09:00:00.1234567", dt.time(9, 0, 0, 123456)),
    ("23:59:59.999999999Z", dt.time(23, 59, 59, 999999, dt.UTC)),
    ("PT1.123456789S", dt.timedelta(seconds=1, microseconds=123456)),
    ("PT-1.5S", dt.timedelta(seconds=-1.5)),
    ("PT-0.5S", dt.timedelta(seconds=-0.5)),
    ("PT-0.0000019S", dt.timedelta(microseconds=-1)),
    ("PT-1H-30M", dt.timedelta(minutes=-90)),
    ("PT-6H+3M", dt.timedelta(hours=-6, minutes=3)),
    ("-PT6H+3M", dt.timedelta(hours=-6, minutes=-3)),
    ("-PT-6H+3M", dt.timedelta(hours=6, minutes=-3)),
    ("P-2D", dt.timedelta(days=-2)),
    ("P0Y0M1DT2H", dt.timedelta(hours=26)),
    ("P0Y0M0DT0H0M1.500S", dt.timedelta(seconds=1.5)),
    ("P0M", dt.timedelta(0)),
    ("01:30:00", dt.timedelta(minutes=90)),
    ("-1.02:03:04.5000009", -dt.timedelta(days=1, hours=2, minutes=3, seconds=4.5)),
]


@pytest.mark.parametrize(("text", "value"), LENIENT)
def test_other_spellings_are_read_and_leave_a_string_a_string(format_name, text, value):
    s, cls = EVERY_FORMAT[format_name](), type(value)
    assert_same(read(s, [text], list[cls]), [value])
    assert_same(read(s, {text: 1}, dict[cls, int]), {value: 1})
    assert_same(read(s, [text], list[dt.date | cls]), [value])
    assert_same(read(s, [text], list[cls | str]), [text])
    assert s.serialize([text], list[cls | str]) == s.serialize([text])


@pytest.mark.parametrize(
    "text", ["P1Y", "P0Y1M", "P01M", "P", "P0YT", "PT--1S", "PT-S", "24:00:00", "00:60:00", "1:00", "P-1000000000D"]
)
def test_what_is_no_duration(s, text):
    with refused("$", "expected timedelta"):
        read(s, text, dt.timedelta)


def test_the_ends_of_the_range(s):
    round_trip(s, [dt.timedelta.min, dt.timedelta.max], list[dt.timedelta])


@pytest.mark.parametrize(("ticks", "microseconds"), [(19, 1), (-19, -1), (-9, 0), (2**63 - 1, 922337203685477580)])
def test_ticks_are_cut_toward_zero_where_timedelta_is_declared(ticks, microseconds):
    data = msgpack.packb(msgpack.ExtType(104, ticks.to_bytes(8, signed=True)))
    for declared in (dt.timedelta, dt.timedelta | dt.datetime):
        assert msgpack.deserialize(data, declared) == dt.timedelta(microseconds=microseconds)
    with refused("$", "finer than a microsecond; declare timedelta"):
        msgpack.deserialize(data)


def test_ticks_have_eight_bytes():
    with pytest.raises(DecoderError, match="invalid extension 104"):
        msgpack.deserialize(msgpack.packb(msgpack.ExtType(104, bytes(4))), dt.timedelta)
