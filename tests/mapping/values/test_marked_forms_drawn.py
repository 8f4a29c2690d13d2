"""The usual forms of `Zoned`, `Epoch` and `AsString`, against the standard library."""

import datetime as dt
import random
from typing import Annotated
from zoneinfo import ZoneInfo

import pytest

from shapeshift import AsString, Epoch, SerializationError, Zoned
from shapeshift.json import JsonSerializer
from shapeshift.toml import TomlSerializer
from tests.support import FORMATS, read, wire

EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
# Each with a day on which its clocks changed.
CHANGES = [
    ("America/New_York", 3, 10),
    ("America/New_York", 11, 3),
    ("Europe/London", 3, 31),
    ("Europe/London", 10, 27),
]


@pytest.mark.parametrize("make", FORMATS.values(), ids=FORMATS)
def test_zoned_times_around_a_change_of_the_clocks(make):
    s, declared, chance = make(), Annotated[dt.datetime, Zoned()], random.Random(1)
    for name, month, day in CHANGES * 40:
        start = dt.datetime(2024, month, day, tzinfo=dt.UTC)
        instant = start + dt.timedelta(0, chance.randrange(8 * 3600), chance.choice([0, 250_000, 7]))
        moment = instant.astimezone(ZoneInfo(name))
        assert wire(s, moment, declared) == f"{moment.isoformat()}[{name}]"
        for text in (moment.isoformat(), instant.isoformat().replace("+00:00", chance.choice(["Z", "-00:00"]))):
            assert repr(read(s, f"{text}[{name}]", declared)) == repr(moment)
        with pytest.raises(SerializationError, match="another offset"):
            read(s, f"{moment.replace(tzinfo=None).isoformat()}+03:00[{name}]", declared)


@pytest.mark.parametrize(("unit", "microseconds"), [("s", 10**6), ("ms", 1000), ("us", 1)])
def test_epochs_of_every_size(unit, microseconds):
    s, declared, chance = JsonSerializer(), Annotated[dt.datetime, Epoch(unit)], random.Random(2)
    step = dt.timedelta(microseconds=microseconds)
    for _ in range(500):
        count = chance.choice([-1, 1]) * chance.getrandbits(chance.randrange(1, 66))
        try:
            moment = EPOCH + count * step
        except OverflowError:
            with pytest.raises(SerializationError, match="outside the years"):
                s.deserialize(str(count), declared)
        else:
            assert s.deserialize(str(count), declared) == moment
            assert int(s.serialize(moment, declared)) == count == int(s.serialize(moment + step * 0.4, declared))


def test_integers_as_text_near_the_ends_of_64_bits():
    s, declared = JsonSerializer(), Annotated[int, AsString()]
    for number in (sign * (end + n) for sign in (1, -1) for end in (10**18, 2**63, 10**19, 2**64) for n in (-1, 0, 1)):
        assert s.deserialize(f'"{number}"', declared) == number


@pytest.mark.parametrize("zone", [None, dt.UTC, ZoneInfo("Europe/Paris")])
def test_a_zoned_time_beside_text_where_a_format_has_its_own_times(zone):
    declared = dict[str, Annotated[dt.datetime, Zoned()] | str]
    value = {"time": dt.datetime(2024, 3, 1, tzinfo=zone), "text": "2024-03-01T00:00:00+01:00[Europe/Paris]"}
    s = TomlSerializer()
    assert repr(s.deserialize(s.serialize(value, declared), declared)) == repr(value)
    for is_text in (True, False):
        assert repr(s.from_plain(s.to_plain(value, declared, text=is_text), declared)) == repr(value)
