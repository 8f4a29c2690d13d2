"""The dates of freezegun, pendulum and pandas."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

import freezegun
import pandas as pd
import pendulum
import pytest

from shapeshift import TypeMode
from shapeshift.json import JsonSerializer
from tests.support import EVERY_FORMAT, refused, run_apart

MOMENT = dt.datetime(2024, 3, 1, 9, 0, 0, 5, dt.UTC)


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (pendulum.instance(MOMENT), MOMENT),
        (pd.Timestamp(MOMENT), MOMENT),
        (freezegun.api.datetime_to_fakedatetime(MOMENT), MOMENT),
        (pendulum.date(2024, 3, 1), MOMENT.date()),
        (pendulum.time(9), dt.time(9)),
        (pendulum.duration(days=9, seconds=1), dt.timedelta(9, 1)),
        (pd.Timedelta(days=-9, microseconds=1), dt.timedelta(-9, 0, 1)),
    ],
)
def test_a_subclass_of_a_date_is_written_as_the_date(make, value, plain):
    for s in (make(), make(type_mode=TypeMode.AGGRESSIVE)):
        if s.type_mode is TypeMode.AGGRESSIVE and isinstance(value, pendulum.DateTime):
            plain = plain.replace(tzinfo=value.tzinfo)
        for declared in (type(plain), type(plain) | str, Any):
            assert s.serialize(value, declared) == s.serialize(plain, declared)


@pytest.mark.parametrize(
    ("value", "declared"),
    [
        (pd.Timestamp(2024, 3, 1, nanosecond=1), dt.datetime),
        (pd.Timestamp(2024, 3, 1, nanosecond=1), Any),
        (pd.NaT, dt.datetime),
        (pd.NaT, Any),
        (pd.Timedelta(1), dt.timedelta),
        (MOMENT, dt.date),
        (dt.datetime(2024, 3, 1), dt.date),
    ],
)
def test_unless_that_would_differ(s, value, declared):
    with refused("$[0]"):
        s.serialize([value], list[declared])


def first_use_while_time_is_frozen():
    with freezegun.freeze_time(MOMENT):

        @dataclass
        class Visit:
            at: dt.datetime

        for make in EVERY_FORMAT.values():
            assert make().deserialize(make().serialize(Visit(dt.datetime.now(dt.UTC))), Visit).at == MOMENT
    assert JsonSerializer().serialize(Visit(MOMENT)) == b'{"at":"2024-03-01T09:00:00.000005Z"}'


def test_a_class_that_is_declared_while_time_is_frozen():
    run_apart(first_use_while_time_is_frozen)
