"""`Epoch`, `AsString` and `Zoned`."""

import datetime as dt
from decimal import Decimal
from typing import Annotated
from zoneinfo import ZoneInfo

import jsonschema
import pendulum
import pytest

from shapeshift import AsString, Constraint, Epoch, Float32, TypeMode, UInt8, Zoned
from shapeshift.json import JsonSerializer
from shapeshift.toml import TomlSerializer
from shapeshift.yaml import YamlSerializer
from tests.support import EVERY_FORMAT, read, refused, round_trip, wire

NEW_YORK = ZoneInfo("America/New_York")
MEETING = dt.datetime(2026, 3, 7, 9, tzinfo=NEW_YORK)
InZone = Annotated[dt.datetime, Zoned()]
MARKED = [
    (Annotated[dt.datetime, Epoch("s")], dt.datetime(1969, 12, 31, 23, 59, 59, tzinfo=dt.UTC), -1),
    (Annotated[dt.datetime, Epoch("ms")], dt.datetime(1970, 1, 1, 0, 0, 1, 5000, dt.UTC), 1005),
    (Annotated[dt.datetime | None, Epoch("us")], dt.datetime.max.replace(tzinfo=dt.UTC), 253402300799999999),
    (Annotated[int, AsString()], -(2**70), str(-(2**70))),
    (Annotated[UInt8, AsString(), Constraint(multiple_of=5)], 255, "255"),
    (Annotated[float, AsString()], 1e22, "1e+22"),
    (Annotated[float, AsString()], float("-inf"), "-inf"),
    (Annotated[Float32, AsString()], 0.5, "0.5"),
    (Annotated[Decimal, AsString()], Decimal("1.10"), "1.10"),
    (InZone, MEETING, "2026-03-07T09:00:00-05:00[America/New_York]"),
    (InZone, MEETING.replace(tzinfo=ZoneInfo("Europe/London")), "2026-03-07T09:00:00+00:00[Europe/London]"),
]


@pytest.mark.parametrize("cls", [*EVERY_FORMAT.values(), YamlSerializer, TomlSerializer])
@pytest.mark.parametrize(("declared", "value", "written"), MARKED)
def test_each_form(cls, declared, value, written):
    s, whole = cls(), dict[str, declared]
    assert repr(round_trip(s, {"a": value}, whole)) == repr({"a": value})
    assert s.deserialize(s.serialize({"a": value}, whole), dict[str, type(written)]) == {"a": written}
    assert s.to_plain(value, declared, text=True) == written
    assert (
        repr(s.from_plain(s.to_plain(value, declared), declared)) == repr(s.from_plain(value, declared)) == repr(value)
    )
    jsonschema.validate(written, JsonSerializer().json_schema(declared))


@pytest.mark.parametrize(("declared", "value", "_"), MARKED)
def test_as_a_key_and_in_a_union(s, declared, value, _):
    round_trip(s, {value: [value, "a", 1]}, dict[declared, list[declared | str | int]])


def test_an_epoch_cuts_and_needs_an_instant(s):
    seconds = Annotated[dt.datetime, Epoch("s")]
    assert wire(s, dt.datetime(1969, 12, 31, 23, 59, 59, 999, dt.UTC), seconds) == -1
    back = s.deserialize(s.serialize(MEETING, seconds), seconds)
    assert back == MEETING and back.tzinfo is dt.UTC
    assert read(s, 1.5, seconds).microsecond == 500_000
    with refused("$", "naive"):
        s.serialize(MEETING.replace(tzinfo=None), seconds)
    with refused("$", "outside the years"):
        read(s, 1_700_000_000_000, seconds)
    with refused("$", "would read back as one"):
        s.serialize({MEETING, MEETING.replace(microsecond=1)}, set[seconds])


def test_a_number_as_text_is_still_checked(s):
    small = Annotated[UInt8, AsString()]
    assert read(s, 5, small) == 5
    for data in ("256", "1.5", "a", "", True):
        with refused("$", "expected"):
            read(s, data, small)
    for value in (256, "1", True, 1.0):
        with refused("$", "expected"):
            s.serialize(value, small)


@pytest.mark.parametrize(
    "declared",
    [
        Annotated[int, Epoch()],
        Annotated[dt.date, Zoned()],
        Annotated[str, AsString()],
        Annotated[InZone, Epoch()],
        Annotated[list[int], AsString()],
        Annotated[dt.datetime, Zoned],
    ],
)
def test_a_mark_that_does_not_apply(declared):
    with pytest.raises(TypeError):
        JsonSerializer().contract(declared)


@pytest.mark.parametrize(
    "moment",
    [
        MEETING,
        *(dt.datetime(2026, 11, 1, 1, 30, tzinfo=NEW_YORK, fold=fold) for fold in (0, 1)),
        dt.datetime(2026, 3, 8, 2, 30, tzinfo=NEW_YORK),
        dt.datetime(1800, 1, 1, tzinfo=NEW_YORK),
    ],
)
def test_the_zone_and_the_fold_are_kept(make, moment):
    aggressive = make(type_mode=TypeMode.AGGRESSIVE)
    for back in (
        round_trip(make(), moment, InZone),
        round_trip(aggressive, moment),
        round_trip(aggressive, moment, dt.datetime),
    ):
        assert back.tzinfo is NEW_YORK and back.fold == moment.fold


def test_other_zones(make):
    class Nameless(dt.tzinfo):
        def utcoffset(self, _):
            return dt.timedelta(hours=1)

    for zone in (None, dt.UTC, dt.timezone(dt.timedelta(hours=2))):
        round_trip(make(), MEETING.replace(tzinfo=zone), InZone)
    assert wire(make(), pendulum.datetime(2026, 3, 7, 9, tz="America/New_York"), InZone).endswith("[America/New_York]")
    with refused("$", "has no name"):
        make().serialize(MEETING.replace(tzinfo=Nameless()), InZone)
    round_trip(make(type_mode=TypeMode.AGGRESSIVE), MEETING.replace(tzinfo=Nameless()))


@pytest.mark.parametrize(
    "ending",
    ["09:00:00-05:00[America/New_York]", "14:00:00Z[!America/New_York][u-ca=hebrew]", "14:00-00:00[America/New_York]"],
)
def test_any_datetime_reads_the_form_with_a_zone(s, ending):
    assert repr(read(s, f"2026-03-07T{ending}", dt.datetime)) == repr(MEETING)


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ("-04:00[America/New_York]", "another offset"),
        ("+00:00[America/New_York]", "another offset"),
        ("+01:00[+02:00]", "another offset"),
        ("[America/New_York]", "follows an offset"),
        ("Z[UTC][!u-ca=hebrew]", "critical tag"),
        *[
            (f"Z[{name}]", "not in this machine")
            for name in ("Mars/Olympus", "America", "../../etc/passwd", "/etc/localtime", "tzdata.zi", "a" * 999)
        ],
    ],
)
def test_a_zone_that_does_not_fit(s, ending, reason):
    with refused("$", reason):
        read(s, f"2026-03-07T09:00:00{ending}", dt.datetime)
