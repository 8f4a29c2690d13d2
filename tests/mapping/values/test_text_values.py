"""Dates, times, UUIDs and Decimals."""

import base64
import datetime as dt
import enum
import json
import random
import re
import uuid
import zoneinfo
from decimal import Decimal, localcontext

import pytest
from hypothesis import given, strategies as st

from shapeshift.json import JsonSerializer, deserialize, serialize
from shapeshift.msgpack import MsgPackSerializer
from tests.support import assert_same, escaped, outcome, read, refused, round_trip, wire

JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


def mutated(chance, text, alphabet):
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(["", *alphabet]) + text[at + chance.randrange(2) :]
    return text


Colour = enum.Enum("Colour", {"RED": "red", "GREEN": "green"})


SPELLINGS = {
    dt.datetime: ["2024-02-29T23:59:59Z", "0001-01-01T00:00:00.123456+05:30", "9999-12-31T12:00:00.1234567"],
    dt.date: ["2024-02-29", "2023-12-31"],
    dt.time: ["23:59:59", "00:00:00.5Z", "12:30:00.000001-08:00"],
    dt.timedelta: ["P1DT2H30M", "-PT0.5S", "PT0S", "P99999999DT59.999999S"],
    uuid.UUID: ["123e4567-e89b-12d3-A456-426614174000"],
    bytes: [base64.b64encode(bytes(range(250, 250 - size, -1))).decode() for size in (0, 1, 2, 3, 50)],
    Colour: ["red", "green"],
    int: ["0", "-12", "999999999999999999", "12345678901234567890123"],
}


@pytest.mark.parametrize("declared", SPELLINGS)
def test_text_reads_the_same_with_and_without_escapes(declared):
    chance = random.Random(1)
    for _ in range(1500):
        text = mutated(chance, chance.choice(SPELLINGS[declared]), "0123456789-+:.=/TZPDHMSaf ")
        quick, slow = json.dumps(text), escaped(text)
        assert outcome(JSON, quick, declared) == outcome(JSON, slow, declared)
        assert outcome(JSON, f"{{{quick}:1}}", dict[declared, int]) == outcome(
            JSON, f"{{{slow}:1}}", dict[declared, int]
        )


def test_text_is_written_as_the_standard_library_writes_it():
    chance = random.Random(2)
    zones = [None, dt.UTC, dt.timezone(dt.timedelta(minutes=-330)), dt.timezone(dt.timedelta(seconds=7))]
    zones += [zoneinfo.ZoneInfo("America/New_York"), zoneinfo.ZoneInfo("Europe/London")]
    for size in range(400):
        moment = dt.datetime(1800, 1, 1) + dt.timedelta(0, chance.randrange(10**10), chance.choice([0, 10, 999999]))
        moment = moment.replace(tzinfo=chance.choice(zones), fold=size % 2)
        data, identifier = chance.randbytes(size), uuid.UUID(int=chance.getrandbits(size % 129))
        expected = [re.sub(r"\+00:00$", "Z", moment.isoformat()), base64.b64encode(data).decode(), str(identifier)]
        assert json.loads(JSON.serialize([moment, data, identifier])) == expected
        duration = dt.timedelta(microseconds=chance.randrange(-(10 ** (size % 20)), 10 ** (size % 20)))
        for s in (JSON, MSGPACK):
            assert s.deserialize(s.serialize(duration), dt.timedelta) == duration
            assert s.deserialize(s.serialize(moment), dt.datetime).isoformat() == moment.isoformat()


def test_a_datetime_is_not_a_date(s):
    with refused("$", "expected date, found datetime"):
        s.serialize(dt.datetime(2024, 1, 1, 9), dt.date)


@given(st.datetimes(timezones=st.none() | st.integers(-900, 900).map(lambda m: dt.timezone(dt.timedelta(minutes=m)))))
def test_datetimes_are_spelled_as_isoformat_spells_them(moment):
    assert deserialize(serialize(moment)) == moment.isoformat().replace("+00:00", "Z")
    assert_same(deserialize(serialize(moment.isoformat()), dt.datetime), moment)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2024-03-01 09:00", "2024-03-01T09:00:00"),
        ("2024-02-29t09:00:00z", "2024-02-29T09:00:00+00:00"),
        ("2024-03-01T09:00:00.123456789-0330", "2024-03-01T09:00:00.123456-03:30"),
        ("2024-03-01T09:00:00.123456789Z", "2024-03-01T09:00:00.123456+00:00"),
        ("2024-03-01T09:00:00,5+01", "2024-03-01T09:00:00.500000+01:00"),
    ],
)
def test_other_spellings_of_a_datetime(s, text, meant):
    assert read(s, text, dt.datetime).isoformat() == meant


def test_a_time_zone_travels_as_its_offset(s):
    try:
        paris = zoneinfo.ZoneInfo("Europe/Paris")
    except zoneinfo.ZoneInfoNotFoundError:
        pytest.skip("this machine has no time zone database")
    for fold, hours in ((0, 2), (1, 1)):
        data = s.serialize(dt.datetime(2024, 10, 27, 2, 30, tzinfo=paris, fold=fold))
        assert s.deserialize(data, dt.datetime).utcoffset() == dt.timedelta(hours=hours)
    with refused("$", "no offset"):
        s.serialize(dt.time(9, tzinfo=paris))


def test_durations_are_iso_8601():
    spelled = {"PT0S": {}, "P1DT2H30M": {"hours": 26.5}, "-PT0.00001S": {"microseconds": -10}, "PT10S": {"seconds": 10}}
    for text, parts in spelled.items():
        assert deserialize(serialize(dt.timedelta(**parts))) == text
    assert deserialize(b'"P2W"', dt.timedelta) == dt.timedelta(days=14)


def test_decimals_ignore_the_threads_context(s):
    with localcontext(prec=2, traps=[], capitals=0):
        round_trip(s, [Decimal("123.456"), Decimal("1E-7"), Decimal("1E+30")], list[Decimal])
        with refused("$", "expected Decimal"):
            read(s, "twelve", Decimal)


def test_a_uuid_is_a_whole_uuid(s):
    value = uuid.UUID("12345678-9abc-def0-1234-56789abcdef0")
    for text in (str(value), str(value).upper(), value.hex):
        back = read(s, text, uuid.UUID)
        assert (back, back.is_safe, hash(back)) == (value, value.is_safe, hash(value))
    assert wire(s, value) == (value if s.format_name == "cbor" else str(value))
