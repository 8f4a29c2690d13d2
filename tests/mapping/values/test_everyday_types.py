"""Subclasses of scalars, patterns, zones, and classes that bring their own converter."""

import datetime as dt
import enum
import re
from dataclasses import dataclass
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import httpx2
import numpy as np
import pytest

from shapeshift import Constraint, Int8, Surrogate, Tagged, Zoned, from_plain, polymorphic
from shapeshift.json import JsonSerializer
from tests.support import read, refused, round_trip, wire


class Sku(str):
    pass


class Ratio(float):
    pass


class Cents(int):
    def __new__(cls, units):
        return super().__new__(cls, units * 100)


def test_an_enum_member_where_its_base_is_declared(s):
    word, number = enum.StrEnum("Word", "a").a, enum.IntEnum("Number", "a").a
    assert wire(s, (word, number, number, {word: 1}), tuple[str, int, Int8, dict[str, int]]) == ["a", 1, 1, {"a": 1}]
    with refused("$", "expected str"):
        s.serialize(enum.Enum("Plain", {"a": "a"}).a, str)


@pytest.mark.parametrize("value", [Sku("a"), Ratio(0.5), re.compile("(?i)a+"), ZoneInfo("Europe/Paris")], ids=repr)
def test_a_declared_type_reads_back_as_itself(s, value):
    cls = type(value)
    ((key, item),) = s.deserialize(s.serialize({value: value}, dict[cls, cls]), dict[cls, cls]).items()
    assert (type(key), key, type(item), item) == (cls, value, cls, value)


def test_what_would_not_read_back(s):
    noted = Sku("a")
    noted.note = 1
    for value, reason in (
        (Cents(1), "more than its int"),
        (noted, "more than its str"),
        (re.compile("a", re.I), "flags"),
    ):
        with refused("$", reason):
            s.serialize(value, type(value))
    with refused("$", "expected Pattern"):
        read(s, "(", re.Pattern)


@dataclass
class Money:
    cents: int

    @classmethod
    def __converter__(cls):
        return Surrogate(cls, int, lambda money: money.cents, cls)


class Price(Money):
    pass


def test_a_class_gives_its_own_converter(make):
    assert wire(make(), [Money(1), {"a": Price(2)}]) == [1, {"a": 2}]
    round_trip(make(), [Price(2)], list[Price])
    assert wire(make(converters=[Surrogate(Money, str, repr, str)]), Money(1), Money) == "Money(cents=1)"


@pytest.mark.parametrize("naive", [dt.datetime(2024, 3, 1, 9), dt.time(9)])
@pytest.mark.parametrize("tz", [True, False])
def test_an_offset_is_demanded_or_forbidden(s, naive, tz):
    declared, aware = Annotated[type(naive), Constraint(tz=tz)], naive.replace(tzinfo=dt.UTC)
    good, bad = (aware, naive) if tz else (naive, aware)
    round_trip(s, good, declared)
    for call in (lambda: s.serialize(bad, declared), lambda: s.deserialize(s.serialize(bad, type(bad)), declared)):
        with refused("$", "offset from UTC"):
            call()
    with pytest.raises(TypeError, match="does not apply"):
        s.serialize(1, Annotated[int, Constraint(tz=tz)])


def test_a_day_for_a_datetime(make):
    assert read(make(coerce=True), "2022-02-03", dt.datetime) == dt.datetime(2022, 2, 3)
    with refused("$", "could be a date or a number of seconds"):
        read(make(coerce=True), "20240301", dt.datetime)


def test_repeated_query_parameters_of_httpx():
    query = httpx2.QueryParams("tags=a&tags=b")
    assert JsonSerializer(coerce=True).from_plain(query, dict[str, list[str]]) == {"tags": ["a", "b"]}
    with refused("$.tags"):
        from_plain(query, dict[str, str])


def test_zones_follow_rfc_9557():
    s, declared = JsonSerializer(), Annotated[dt.datetime, Zoned()]
    moment = dt.datetime(1970, 1, 1, tzinfo=ZoneInfo("Africa/Monrovia"))
    assert wire(s, moment, declared) == "1970-01-01T00:44:30Z[Africa/Monrovia]"
    round_trip(s, moment, declared)
    with refused("$", "experimental"):
        read(s, "2024-03-01T09:00:00Z[_foo=bar]", dt.datetime)


@polymorphic
@dataclass
class Event:
    t: str


@dataclass
class Click(Event):
    t: Literal["click"] = "click"


def test_a_base_that_declares_its_tag_as_text(s):
    declared = Annotated[Event, Tagged("t")]
    assert read(s, {"t": "click"}, declared) == round_trip(s, Click(), declared)
    with refused("$"):
        s.serialize(Event("click"), declared)


def test_a_numpy_time_as_a_key(s):
    value, declared = {np.datetime64("2024-03-01T09:00"): 1}, dict[np.datetime64, int]
    assert wire(s, value) == wire(s, value, declared) == {"2024-03-01T09:00": 1}
    round_trip(s, value, declared)
    with refused("$.now", "expected datetime64"):
        read(s, {"now": 1}, declared)
